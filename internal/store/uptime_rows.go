package store

import (
	"time"

	"github.com/statusportal/portal/domain/uptime"
)

type uptimeComponentRow struct {
	Component string `gorm:"primaryKey"`
	FirstSeen time.Time
	Shown     uptime.Reading `gorm:"embedded;embeddedPrefix:shown_"`
	Lock      uptime.Reading `gorm:"embedded;embeddedPrefix:lock_"`
	Since     time.Time
	Revision  int64
}

func (uptimeComponentRow) TableName() string { return "uptime_components" }

func newUptimeComponentRow(component string, record *uptime.Record) uptimeComponentRow {
	return uptimeComponentRow{
		Component: component, FirstSeen: record.FirstSeen.UTC(),
		Shown: record.Open.Shown, Lock: record.Open.Lock, Since: record.Open.Since.UTC(),
	}
}

func (r uptimeComponentRow) record() *uptime.Record {
	return &uptime.Record{FirstSeen: r.FirstSeen.UTC(), Open: uptime.Interval{Shown: r.Shown, Lock: r.Lock, Since: r.Since.UTC()}}
}

type uptimeDayRow struct {
	Component       string      `gorm:"primaryKey"`
	Day             uptime.Date `gorm:"primaryKey;autoIncrement:false"`
	NoDataMs        int64
	MaintenanceMs   int64
	DegradedMs      int64
	PausedMs        int64
	PartialOutageMs int64
	MajorOutageMs   int64
	Causes          []uptime.Reading `gorm:"serializer:json"`
	Spans           []uptime.Span    `gorm:"serializer:json"`
	Revision        int64
}

func (uptimeDayRow) TableName() string { return "uptime_days" }

func newUptimeDayRow(component string, day uptime.Day) uptimeDayRow {
	row := uptimeDayRow{Component: component, Day: day.Date, Causes: day.Causes, Spans: day.Spans}
	for condition, column := range row.milliseconds() {
		*column = day.Spent[condition].Milliseconds()
	}
	return row
}

func (r *uptimeDayRow) day() uptime.Day {
	day := uptime.Day{Date: r.Day, Causes: r.Causes, Spans: r.Spans}
	for condition, column := range r.milliseconds() {
		day.Spent[condition] = time.Duration(*column) * time.Millisecond
	}
	return day
}

// milliseconds returns the column of each condition but up, which a record leaves out.
func (r *uptimeDayRow) milliseconds() map[uptime.Condition]*int64 {
	return map[uptime.Condition]*int64{
		uptime.NoData:        &r.NoDataMs,
		uptime.Maintenance:   &r.MaintenanceMs,
		uptime.Degraded:      &r.DegradedMs,
		uptime.Paused:        &r.PausedMs,
		uptime.PartialOutage: &r.PartialOutageMs,
		uptime.MajorOutage:   &r.MajorOutageMs,
	}
}
