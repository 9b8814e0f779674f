package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/internal/config"
)

// addSettingFlags never takes a default from the environment, so help shows no secret.
func addSettingFlags(root *cobra.Command) {
	for _, option := range config.Options() {
		if option.Flag != "" {
			root.PersistentFlags().String(option.Flag, option.Default, fmt.Sprintf("%s [%s]", option.Usage, option.Variable))
		}
	}
}

// loadSettings reads the settings from the flags of cmd and the environment.
func loadSettings(cmd *cobra.Command, env environment) (*config.Settings, error) {
	return config.LoadSettings(func(name string) (string, bool) {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			return "", false
		}
		return flag.Value.String(), true
	}, env.lookupEnv)
}

func loadSettingsAndConfig(cmd *cobra.Command, env environment) (*config.Settings, *config.Config, error) {
	settings, err := loadSettings(cmd, env)
	if err != nil {
		return nil, nil, err
	}
	cfg, err := settings.LoadConfig(env.lookupEnv)
	return settings, cfg, err
}

// configFile returns the file that an argument names, or else the one that a portal would read.
func configFile(cmd *cobra.Command, args []string, env environment) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	settings, err := loadSettings(cmd, env)
	if err != nil {
		return "", err
	}
	if settings.ConfigFile == "" {
		return config.DefaultFile, nil
	}
	return settings.ConfigFile, nil
}
