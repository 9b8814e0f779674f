package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
)

const apiPrefix = "/api/v1"

// A route's handler is wrapped in the guard that says who may call it.
type route struct {
	methods []string
	path    string
	handle  echo.HandlerFunc
}

// get also answers HEAD, which an uptime checker would otherwise take for an outage.
func get(path string, handle echo.HandlerFunc) route {
	return route{[]string{http.MethodGet, http.MethodHead}, path, handle}
}

func post(path string, handle echo.HandlerFunc) route {
	return route{[]string{http.MethodPost}, path, handle}
}

// getFromAnywhere is a public route that scripts on any origin may read.
func (s *server) getFromAnywhere(path string, handle echo.HandlerFunc) route {
	return getUnlimited(path, s.rateLimited(handle))
}

// getUnlimited is getFromAnywhere without the rate limit.
func getUnlimited(path string, handle echo.HandlerFunc) route {
	return route{[]string{http.MethodGet, http.MethodHead, http.MethodOptions}, path, anyOrigin(handle)}
}

// routes begins with what the public reads, as Echo tries the branches of a path in the order that they were added.
func (s *server) routes() []route {
	var routes []route
	for _, api := range slices.Concat(s.apiRoutes(), s.escalationAPIRoutes(), s.incidentAPIRoutes(), s.calendarAPIRoutes(), s.alertAPIRoutes()) {
		routes = append(routes, api, route{api.methods, apiPrefix + api.path, api.handle})
	}
	return slices.Concat(routes, s.pageRoutes(), s.archiveRoutes(), s.statuspageRoutes(), s.calendarRoutes(), s.subscriptionRoutes(),
		s.consoleRoutes(), s.accountRoutes(), s.escalationRoutes(), s.incidentConsoleRoutes(), s.alertRoutes(), s.noticeRoutes())
}

// apiRoutes answer both at the root and under apiPrefix.
func (s *server) apiRoutes() []route {
	return []route{
		s.getFromAnywhere("/status", s.publicStatus),
		s.getFromAnywhere("/health/status", s.publicStatus),
		s.getFromAnywhere("/status/ui-banner", s.banner),
		s.getFromAnywhere("/ws/status", s.socket),
		getUnlimited("/health/live", live),
		getUnlimited("/health/ready", s.ready),
		s.getFromAnywhere("/health/dependencies", s.dependencyHealth),
		s.gateRoute(),
		post("/gate/job", s.gateJob),

		post("/auth/login", s.login),
		get("/status/operator", s.withBearer(access.Maintainer, s.upToDate(s.operatorStatus))),
		get("/health/status/operator", s.withBearer(access.Maintainer, s.upToDate(s.operatorStatus))),
		get("/health/dependencies/diagnostics", s.withBearer(access.Maintainer, s.diagnostics)),
		post("/heartbeats/:id", s.withBearer(access.Service, s.heartbeat)),

		post("/pause-control/activate", write[service.Pause](s)),
		post("/pause-control/resume", write[service.Resume](s)),
		post("/status/maintenance", write[service.SetMaintenance](s)),
		post("/status/maintenance/clear", write[service.ClearMaintenance](s)),
		post("/status/degradation", write[service.Degrade](s)),
		post("/status/degradation/clear", write[service.ClearDegradation](s)),
	}
}

func (s *server) pageRoutes() []route {
	// Assets are not rate-limited, as the console needs them whatever the public does.
	return append(s.assetRoutes(), widgetRoute(), s.getFromAnywhere("/", s.page), get("/metrics", s.withBearer(access.Service, s.metrics)))
}

func (s *server) consoleRoutes() []route {
	routes := []route{
		get("/console/sign-in", s.inBrowser(s.signInForm)),
		post("/console/sign-in", s.inBrowser(s.signIn)),
		post("/console/sign-out", s.inBrowser(s.signOut)),

		get("/console", s.signedIn(access.Maintainer, s.overview)),
		get("/console/overview", s.inBackground(s.liveOverview)),
		get("/console/dependencies", s.signedIn(access.Maintainer, s.dependenciesPage)),
		get("/console/dependencies/live", s.inBackground(s.renderDependencies)),
		post("/console/dependencies/probe", s.signedIn(access.Maintainer, s.probeNow)),
		get("/console/replicas", s.signedIn(access.Maintainer, s.replicasPage)),
		get("/console/replicas/live", s.inBackground(s.renderReplicas)),
		get("/console/history", s.signedIn(access.Maintainer, s.history)),
		get("/console/embed", s.signedIn(access.Maintainer, s.embed)),

		post("/console/resume", s.signedIn(access.Admin, s.oneClick(resumeRequest, "The scope is resumed."))),
		post("/console/maintenance/clear", s.signedIn(access.Admin, s.oneClick(clearMaintenanceRequest, "The maintenance is off the page, and locks nothing."))),
		post("/console/degradation/clear", s.signedIn(access.Admin, s.oneClick(clearDegradationRequest, "The degradation is cleared."))),
		post("/console/extend", s.signedIn(access.Admin, s.oneClick(extendRequest, "The lock is extended."))),
	}
	for _, form := range []changeForm{pauseForm(), maintenanceForm(), degradationForm()} {
		routes = append(routes,
			get(form.route, s.signedIn(access.Admin, s.openChangeForm(form))),
			post(form.route, s.signedIn(access.Admin, s.postChangeForm(form))))
	}
	return routes
}
