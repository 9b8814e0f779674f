# templ reads no configuration file. The Makefile turns each "name: value" line
# here into a -name=value flag of "templ generate".
path: .
include-version: true
include-timestamp: false
keep-orphaned-files: false
