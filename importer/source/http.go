package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"time"

	"arcadedb/core/fault"
)

// stallTime is how long a source may send nothing.
const stallTime = time.Minute

// network is what a download uses of the outside world. Tests replace its parts.
type network struct {
	resolve func(ctx context.Context, family, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, protocol, address string) (net.Conn, error)
	stall   time.Duration
}

func (n network) orReal() network {
	if n.stall = cmp.Or(n.stall, stallTime); n.resolve == nil {
		n.resolve = net.DefaultResolver.LookupNetIP
	}
	if n.dial == nil {
		n.dial = (&net.Dialer{Timeout: n.stall / 4}).DialContext // leaves time for a host's other addresses
	}
	return n
}

// dialPublic resolves a name once and dials the very address that it checked, so a second answer cannot differ.
func (n network) dialPublic(ctx context.Context, protocol, target string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	addresses, err := n.resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("%s is a loopback, link-local, private or reserved address; "+
		"open the database with allow_local_urls=True to import from such", host)
	for _, address := range addresses {
		if !isPublic(address) {
			continue
		}
		var conn net.Conn
		if conn, err = n.dial(ctx, protocol, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// client follows redirects through the same dialer. A proxy would choose the address itself, so the guard rules it out.
func (n network) client(allowLocal bool) *http.Client {
	transport := &http.Transport{DialContext: n.dialPublic, DisableKeepAlives: true}
	if allowLocal {
		transport.DialContext, transport.Proxy = n.dial, http.ProxyFromEnvironment
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		const mostRedirects = 10
		if next.Header.Del("Referer"); len(earlier) > mostRedirects { // it would pass on a token in the query
			return errors.New("there are too many redirects")
		}
		return nil
	}}
}

// download is the body of a response. Only the time spent waiting for the server counts as a stall.
type download struct {
	body   io.ReadCloser
	name   string
	size   int64 // or progress.Unknown, as net/http has it
	caller context.Context
	ctx    context.Context
	cancel context.CancelCauseFunc
	stall  time.Duration
	timer  *time.Timer
}

func (s *Scope) download(location string) *download {
	n := s.network.orReal()
	d := &download{name: Redact(location), caller: s.ctx, stall: n.stall, body: http.NoBody}
	d.ctx, d.cancel = context.WithCancelCause(s.ctx)
	d.timer = time.AfterFunc(d.stall, func() { d.cancel(os.ErrDeadlineExceeded) })
	defer d.timer.Stop()
	if err := d.start(n.client(s.access.AllowLocalURLs), location); err != nil {
		defer func() { _ = d.Close() }()
		panic(d.explain("cannot be downloaded", err))
	}
	return d
}

func (d *download) start(client *http.Client, location string) error {
	request, err := http.NewRequestWithContext(d.ctx, http.MethodGet, location, nil)
	if err != nil { // which quotes the URL
		return errors.New("the URL is malformed; are the special characters in it escaped?")
	}
	response, err := client.Do(request) //nolint:bodyclose // Close does it
	if err != nil {
		return err
	}
	if d.body, d.size = response.Body, response.ContentLength; response.StatusCode/100 != 2 || response.StatusCode == http.StatusPartialContent {
		return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

func (d *download) Read(p []byte) (int, error) {
	d.timer.Reset(d.stall)
	defer d.timer.Stop()
	n, err := d.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = d.explain("was cut short", err)
	}
	return n, err
}

func (d *download) explain(what string, err error) *fault.Error {
	var quoting *url.Error
	switch {
	case d.caller.Err() != nil:
		return fault.From(d.caller.Err())
	case errors.Is(context.Cause(d.ctx), os.ErrDeadlineExceeded):
		return fault.New(fault.Import, "%s timed out: the server sent nothing for %v", d.name, d.stall)
	case errors.As(err, &quoting):
		err = quoting.Err
	}
	return fault.New(fault.Import, "%s %s: %v", d.name, what, err)
}

func (d *download) Close() error {
	defer d.cancel(nil)
	return d.body.Close()
}
