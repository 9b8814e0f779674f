# What the shell that runs the manual reads first. It reports to the test on descriptor 3.
unset BASH_ENV
exec 3>&1
report() { echo "$@" >&3; }

# The trap also sees a failure that a command hides, as in "export NAME=$(false)".
set -o errtrace -o pipefail
trap 'report failed' ERR
# The test has gone. The shell leads a process group of its own.
trap 'kill -KILL -- -$$' EXIT

curl() {
	local status
	command curl --disable --silent --show-error --dump-header "$TMPDIR/headers" "$@" || return
	read -r _ status _ <"$TMPDIR/headers"
	report status "$status"
}

listening() {
	until : <"/dev/tcp/127.0.0.1/$1"; do sleep 0.05; done 2>/dev/null
}

logged() {
	until grep -qs "$1" "$2"; do sleep 0.05; done
}

# Runs a portal that a reader would leave in a terminal of its own, in place of the one before.
serve() {
	stop_serving
	eval "exec $1" &
	serving=$!
	disown
	until portal health >/dev/null 2>&1; do
		kill -0 "$serving" || return
		sleep 0.05
	done
}

stop_serving() {
	if [[ $serving ]]; then
		kill "$serving"
		while kill -0 "$serving" 2>/dev/null; do sleep 0.05; done
		serving=
	fi
}
