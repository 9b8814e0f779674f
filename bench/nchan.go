//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// nchanConfig keeps the message in memory and greets with it, as the portal does.
const nchanConfig = `load_module /usr/lib/nginx/modules/ngx_nchan_module.so;
daemon off;
pid nginx.pid;
worker_processes 1;
worker_rlimit_nofile %[1]d;
events { worker_connections %[1]d; multi_accept on; }
http {
  access_log off;
  client_max_body_size 8m;
  client_body_buffer_size 8m;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server {
    listen %s backlog=65535;
    nchan_channel_id status;
    location = /pid { return 200 $pid; }
    location = /publish { nchan_publisher http; nchan_message_buffer_length 1; }
    location = %s { nchan_subscriber websocket; nchan_subscriber_first_message oldest; }
  }
}
`

// nginxProgram also looks where Debian keeps it, which not every PATH has.
func nginxProgram() string {
	path, _ := exec.LookPath("nginx")
	return cmp.Or(path, "/usr/sbin/nginx")
}

// startNchan starts an nginx that has a message, and sends it again at each change.
func (b *bench) startNchan(ctx context.Context, message []byte) (*pusher, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	config := filepath.Join(b.scratch, "nginx.conf")
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return nil, err
	}
	// Sockets that reconnect may overlap with their old selves.
	connections := min(files.Max, uint64(2*b.sockets+100)) //nolint:gosec // It is positive.
	if err := os.WriteFile(config, fmt.Appendf(nil, nchanConfig, connections, address, socketPath), 0o600); err != nil {
		return nil, err
	}
	var worker int
	s, err := startServer(command(ctx, b.serverCore, nginxProgram(), "-p", b.scratch, "-c", config, "-e", "stderr"), address, func(s *server) error {
		got, err := s.ask(ctx, request{path: "/pid"})
		if err == nil {
			worker, err = strconv.Atoi(strings.TrimSpace(string(got.Body)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// nchan answers 202 without subscribers, and 201 with them.
	publish := func(status int) error {
		_, err := s.ask(ctx, request{path: "/publish", body: message, status: status})
		return err
	}
	if err := publish(http.StatusAccepted); err != nil {
		s.stop()
		return nil, err
	}
	return &pusher{server: s, worker: worker, page: "/pid", change: func() error { return publish(http.StatusCreated) }, stop: s.stop}, nil
}
