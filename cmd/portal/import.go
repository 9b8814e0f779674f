package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/statuspage"
	"github.com/statusportal/portal/internal/store"
)

// progressStep is how many incidents are stored between two lines of progress.
const progressStep = 1000

func newImportCommand(env environment) *cobra.Command {
	return newGroup("import", "Bring a hosted status page's history over", &cobra.Command{
		Use:   "statuspage SOURCE",
		Short: "Import components, incidents and maintenance from Statuspage",
		Long: "Import components, incidents and maintenance from a Statuspage page's URL, a folder of its\n" +
			"saved /api/v2/ answers, or one such file. It is all or nothing, notifies nobody, and can be\n" +
			"repeated. The components are written as a new portal.yaml, or printed if there is one.\n\n" + statuspageLimits,
		Example: "  portal import statuspage https://status.acme.example\n  portal import statuspage saved/",
		Args:    atMostArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "give a page's URL, or a folder or file of its saved JSON")
			}
			err := importStatuspage(cmd, env, args[0])
			if err != nil && cmd.Context().Err() != nil {
				return errInterrupted
			}
			return err
		},
	})
}

// importStatuspage reads all of the source before it so much as creates the data folder.
func importStatuspage(cmd *cobra.Command, env environment, location string) (err error) {
	ctx := cmd.Context()
	settings, err := loadSettings(cmd, env)
	if err != nil {
		return err
	}
	target, err := findConfigTarget(settings, env)
	if err != nil {
		return err
	}
	source, err := statuspage.Read(ctx, location, func(line string) { fmt.Fprintln(env.stderr, line) })
	if err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}

	inst, err := newInstallation(settings, target.config, env)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(explainOutage(settings, err), inst.close()) }()
	if err := inst.prepare(ctx); err != nil {
		return err
	}
	redactor, err := inst.currentRedactor(ctx)
	if err != nil {
		return err
	}
	page := source.Convert(redactor)
	defer target.discard()
	if err := target.prepare(page.Config); err != nil {
		return err
	}

	result, err := service.New(inst.serviceOptions()).Import(ctx, hostCaller(), page.Incidents, func(done int) {
		if done%progressStep == 0 || done == len(page.Incidents) {
			fmt.Fprintf(env.stderr, "Storing %d of %d\n", done, len(page.Incidents))
		}
	})
	if err != nil {
		return err
	}
	if err := target.commit(); err != nil {
		return fmt.Errorf("the incidents are imported, but not the components; run this again: %w", err)
	}
	_, err = fmt.Fprint(env.stdout, summarizeImport(page, result, target))
	return err
}

// currentRedactor is the one that a write would get now, which also hides the operators' addresses.
func (inst *installation) currentRedactor(ctx context.Context) (*redact.Redactor, error) {
	var addresses []string
	err := inst.store.View(ctx, func(tx *store.Tx) (err error) {
		addresses, err = tx.OperatorAddresses()
		return err
	})
	return inst.serviceOptions().Redactor(addresses), err
}
