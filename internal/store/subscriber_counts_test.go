package store_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestSubscriberCountsFollowEveryChange(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		random, components := rand.New(rand.NewPCG(1, 2)), []string{"api", "cache", "search"}
		ids, chosen := map[string]int64{}, map[string][]string{}
		change := func(tx *store.Tx, address string) (err error) {
			switch id, exists := ids[address]; {
			case random.IntN(4) == 0:
				delete(ids, address)
				delete(chosen, address)
				_, err = tx.RemoveSubscriber(address)
			case exists:
				chosen[address] = components[random.IntN(len(components)+1):]
				err = tx.ChooseComponents(id, chosen[address])
			default:
				added := store.Subscriber{AddressHash: address, TokenHash: address, Sealed: []byte(address)}
				err = tx.AddSubscriber(&added)
				ids[address], chosen[address] = added.ID, nil
			}
			return err
		}

		must(t, open().Update(t.Context(), func(tx *store.Tx) error {
			for step := range 100 {
				must(t, change(tx, strconv.Itoa(random.IntN(8))))
				want := store.SubscriberCounts{Confirmed: int64(len(chosen)), ByComponent: map[string]int64{}}
				for _, choice := range chosen {
					if len(choice) == 0 {
						want.Everything++
					}
					for _, component := range choice {
						want.ByComponent[component]++
					}
				}
				if addUp, err := tx.SubscriberCountsAddUp(); !addUp {
					t.Fatalf("the counts do not add up after step %d: %v", step, err)
				}
				got, err := tx.CountSubscribers(time.Now())
				must(t, err)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("the counts after step %d (-want +got):\n%s", step, diff)
				}
			}
			return nil
		}))
	})
}
