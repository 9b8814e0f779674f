package client_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/sigreport"
)

func TestAReportThatMayHaveArrivedIsNotRepeated(t *testing.T) {
	api, mock := apiServe(t, apiAnswer(202, ""), apiHangUp, apiAnswer(504, ""), apiAnswer(202, ""))
	for i, want := range []error{nil, client.ErrUnconfirmed, client.ErrUnconfirmed} {
		if err := api.ReportEvents(t.Context(), sigreport.Batch{}); !errors.Is(err, want) || len(mock.requests()) != i+1 {
			t.Errorf("report %d: %v after %d requests, want %v", i+1, err, len(mock.requests()), want)
		}
	}
}

func TestVerdictsComeOnlyWhenTheyChange(t *testing.T) {
	api, mock := apiServe(t, apiAnswer(200, `{"source":"a/b","now":"2030-01-01T12:00:00Z"}`, "ETag", `"1"`), apiAnswer(304, ""))
	verdicts, etag, err := api.Verdicts(t.Context(), "a/b", "")
	if err != nil || verdicts.Source != "a/b" || etag != `"1"` {
		t.Fatalf("first: %v, %s, %v", verdicts, etag, err)
	}
	if verdicts, etag, err = api.Verdicts(t.Context(), "a/b", etag); err != nil || verdicts != nil || etag != `"1"` {
		t.Errorf("second: %v, %s, %v", verdicts, etag, err)
	}
	if asked := mock.requests()[1]; asked.RequestURI != "/ops/api/v1/escalation/sources/a%2Fb" || asked.Header.Get("If-None-Match") != `"1"` {
		t.Errorf("asked for %s with %v", asked.RequestURI, asked.Header)
	}
}

func TestAReleaseIsRetried(t *testing.T) {
	api, _ := apiServe(t, apiHangUp, apiAnswer(200, `{"released":["payments"]}`))
	result, err := api.Release(t.Context(), client.ReleaseRequest{Principal: "ff"})
	if err != nil || !slices.Equal(result.Released, []string{"payments"}) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAStrangersSuccessIsNoEscalationAnswer(t *testing.T) {
	for _, body := range []string{"<html>", "{}", "null"} {
		api, _ := apiServe(t, apiAnswer(200, body))
		_, listing := api.Principals(t.Context())
		_, releasing := api.Release(t.Context(), client.ReleaseRequest{Principal: "ff"})
		_, _, polling := api.Verdicts(t.Context(), "", "")
		for i, err := range []error{listing, releasing, polling, api.ReportEvents(t.Context(), sigreport.Batch{})} {
			if !errors.Is(err, client.ErrBadAnswer) {
				t.Errorf("call %d takes %s with %v", i, body, err)
			}
		}
	}
}
