package probe

// What an operator should try, for each way in which a dependency can be amiss.
const (
	hintRefused     = "Nothing listens on that port. Check that the service is running, and that the target has the right port."
	hintUnreachable = "There is no route to the host. Check that it is up, and the network between it and the portal."
	hintTimeout     = "The target did not answer in time. Check whether it is hung or overloaded, or a firewall drops the packets."
	hintClosed      = "The target hung up. Check its logs, any proxy in front of it, and whether the port expects TLS."
	hintSlow        = "The target answers, but slowly. Check its load, or raise slowAfter if this is normal."
	hintUnknown     = "Check the service's logs, and that the target's scheme and port are those of the service."

	hintNoRecord = "DNS has no such record. Check the spelling of the name, and its zone."
	hintResolver = "The DNS server gave no usable answer. Check the resolver, and the name servers of the zone."

	hintCertificateEnding  = "Renew the certificate before it expires, and reload the server that presents it."
	hintCertificateExpired = "Renew the certificate and reload the server that presents it. If it is current, check the portal's clock."
	hintAuthority          = "Have the server send its intermediate certificates, or name a private authority in caFile (sslrootcert for PostgreSQL)."
	hintWrongName          = "Use a host name that the certificate covers, or reissue the certificate for this one."
	hintNotTLS             = "That port does not speak TLS. Check the target's scheme and port."

	hintAuthentication = "The credentials were refused. Check them, whether they were rotated, and what the account may do."
	hintNoDatabase     = "The database does not exist. Create it, or correct its name or number in the target."
	hintConnections    = "The server has no free connections. Look for a client that leaks them, or raise its limit."
	hintStarting       = "The server is starting up, recovering or shutting down. If that lasts, check its logs."
	hintReadOnly       = "The server takes no writes. Check whether it is a standby, or has default_transaction_read_only set."
	hintPostgresTLS    = "The URL's sslmode demands TLS. Turn ssl on in the server, or lower sslmode if the network is trusted."
	hintQuery          = "The server is up, but the query failed. Run it by hand as the same user."

	hintStatus      = "The server is up, but gave another status. Check the target's path and method, and expect.status."
	hintServerError = "The service reports a fault of its own. Check its logs and its latest deployment."
	hintRateLimited = "The service limits the portal's requests. Exempt the portal, or lengthen the interval."
	hintMissingText = "The target answers, but not with expect.contains in the first MiB. Check what it returns now."
	hintRedirects   = "Look for a redirect loop or a sign-in page, or probe the final address directly."

	hintTarget = "Correct the target, or the variable that holds it. A changed variable needs a restart of the portal."
	// These two are formats.
	hintUnset     = "Set %s in the portal's environment, and restart the portal."
	hintHeartbeat = "Check that the job still runs, and that it sends POST /heartbeats/%s with a valid token when it succeeds."
)
