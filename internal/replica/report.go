package replica

import (
	"time"

	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/store"
)

const (
	// reportRate is the bytes a second that the reports of probes may cost.
	reportRate = 4 << 10
	// verdictHaste is how much sooner a report may go if it has a change of state.
	verdictHaste = 10
)

// reports are how replicas show each other's probes.
type reports struct {
	// own is this replica's last, made at madeAt.
	own     []byte
	serial  int64
	madeAt  time.Time
	isSaved bool
	// heard has the serial of the last one that was read, by replica.
	heard map[string]int64
}

// draftReportLocked makes a new report if one is due, and says whether the others should not wait for it.
func (r *Replica) draftReportLocked(self *store.Replica) (isUrgent bool, err error) {
	news, pause := r.options.Probes.News(), time.Duration(len(r.reports.own))*time.Second/reportRate
	if news == probe.Verdicts {
		pause /= verdictHaste
	}
	answers := self.RefreshAnswered != r.last.RefreshAnswered
	if len(r.Members()) > 1 && news != probe.NoNews && (answers || time.Since(r.reports.madeAt) >= pause) {
		if r.reports.own, err = r.options.Probes.Report(); err != nil {
			return false, err
		}
		r.reports.serial, r.reports.madeAt, r.reports.isSaved = r.reports.serial+1, time.Now(), false
		isUrgent = news == probe.Verdicts
	}
	self.ReportSerial = r.reports.serial
	return isUrgent || answers, nil
}

func (r *Replica) readReportsLocked(tx *store.Tx, members []Member) (map[string][]byte, error) {
	unheard := map[string][]byte{}
	for _, member := range members {
		if member.IsSelf || member.ReportSerial == r.reports.heard[member.ID] {
			continue
		}
		report, err := tx.ProbeReport(member.ID)
		if err != nil {
			return nil, err
		}
		if report != nil {
			unheard[member.ID] = report
		}
	}
	return unheard, nil
}

func (r *Replica) hearLocked(v *visit) {
	r.reports.isSaved, r.reports.heard = true, map[string]int64{}
	for _, member := range v.members {
		r.reports.heard[member.ID] = member.ReportSerial
	}
	for _, report := range v.reports {
		if err := r.options.Probes.Hear(report); err != nil {
			r.options.Logger.Debug("cannot read what another replica's probes found", "error", err)
		}
	}
}
