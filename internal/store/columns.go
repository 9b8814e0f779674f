package store

import (
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/access"
)

// actorColumns copies an actor into a row, so that the row outlives the account.
type actorColumns struct {
	ID   string
	Name string
	Role access.Role
}

// nullable stores the zero time, which the domain uses for "none", as NULL.
func nullable(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC())
}

// fromNullable reverses [nullable]. PostgreSQL's driver returns local times.
func fromNullable(at *time.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return at.UTC()
}

// A Page selects part of a list that runs newest first.
type Page struct {
	// Before is the id below which the page starts; zero for the newest entry.
	Before int64
	Size   int
}

func (p Page) scope(db *gorm.DB) *gorm.DB {
	if p.Before > 0 {
		db = db.Where("id < ?", p.Before)
	}
	return db.Order("id DESC").Limit(p.Size)
}

// find runs a query and converts each row that it returns.
func find[Row, Value any](query *gorm.DB, convert func(Row) Value) ([]Value, error) {
	var rows []Row
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	var values []Value
	for _, row := range rows {
		values = append(values, convert(row))
	}
	return values, nil
}
