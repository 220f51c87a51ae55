package source

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"arcadedb/core/fault"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "93.184.215.14 172.32.0.1 2606:2800::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 " +
			"255.255.255.255 198.18.0.1 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 " +
			"64:ff9b::a00:1 2002:a00:1:: 2001::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("isPublic(%s) is not %v", address, want)
			}
		}
	}
}

// pretend returns a guarded scope whose names resolve from a table, and whose every connection goes to one local
// server, whatever address it asks for. Those addresses are recorded.
func pretend(ctx context.Context, t *testing.T, handler http.HandlerFunc) (*Scope, *[]string) {
	server, dialled := httptest.NewServer(handler), &[]string{}
	names := map[string]string{"public.test": "93.184.215.14", "inner.test": "10.0.0.1", "both.test": "10.0.0.1 93.184.215.14"}
	s := NewScope(ctx, t.TempDir())
	s.network.resolve = func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
		for address := range strings.FieldsSeq(names[host]) {
			addresses = append(addresses, netip.MustParseAddr(address))
		}
		return addresses, nil
	}
	s.network.dial = func(ctx context.Context, protocol, address string) (net.Conn, error) {
		*dialled = append(*dialled, address)
		return (&net.Dialer{}).DialContext(ctx, protocol, server.Listener.Addr().String())
	}
	t.Cleanup(server.Close)
	t.Cleanup(s.Close)
	return s, dialled
}

func contents(s *Scope, location string) (text string, err error) {
	defer fault.Catch(&err)
	data := s.Locate(location).Random()
	defer data.Close()
	all, err := io.ReadAll(data)
	return string(all), err
}

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://public.test:3128")
	s, dialled := pretend(t.Context(), t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, "rows"+r.Referer())
	})
	for location, want := range map[string]string{
		"http://public.test/": "rows", "http://both.test/": "rows", "http://public.test/?to=http://both.test/": "rows",
		"http://inner.test/": "allow_local_urls", "https://inner.test/": "allow_local_urls",
		"http://public.test/?to=http://inner.test/": "allow_local_urls", "http://public.test/?to=file:///absent": "scheme",
	} {
		if text, err := contents(s, location); err == nil && text != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %q, %v", location, text, err)
		}
	}
	if got := slices.Compact(*dialled); !slices.Equal(got, []string{"93.184.215.14:80"}) {
		t.Errorf("these were dialled: %v", got)
	}
}

func stalling(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/body" {
		_, _ = io.WriteString(w, "id,name\n1,")
		_ = http.NewResponseController(w).Flush()
	}
	<-r.Context().Done()
}

func TestAStalledDownloadTimesOutOrIsInterrupted(t *testing.T) {
	for _, location := range []string{"http://public.test/head", "http://public.test/body"} {
		s, _ := pretend(t.Context(), t, stalling)
		s.network.stall = 100 * time.Millisecond
		if _, err := contents(s, location); !errors.Is(err, fault.Import) || !strings.Contains(err.Error(), "timed out") {
			t.Errorf("%s gave %v", location, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(50*time.Millisecond, cancel)
		s, _ = pretend(ctx, t, stalling)
		if _, err := contents(s, location); !errors.Is(err, fault.Interrupted) {
			t.Errorf("%s gave %v", location, err)
		}
	}
}

func TestPackedBytesCanBeReadInAnyOrder(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	plain, folder := strings.Repeat("0123456789", 100_000), t.TempDir()
	packed, path, s := encoder.EncodeAll([]byte(plain), nil), filepath.Join(t.TempDir(), "data.zst"), NewScope(t.Context(), folder)
	for _, cut := range []int{0, 5} {
		if err := os.WriteFile(path, packed[:len(packed)-cut], 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := contents(s, path); cut == 0 && text != plain || cut > 0 && !errors.Is(err, fault.Import) {
			t.Errorf("without its last %d bytes it gave %d, and %v", cut, len(text), err)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("scratch files are left: %v", left)
	}
}

func TestRedactLeavesNoSecret(t *testing.T) {
	for location, want := range map[string]string{
		"https://u:p@host/a.zip?token=s#x:::b.csv": "https://host/a.zip:::b.csv",
		"http://u:p/q?r@host/a.csv?token=s":        "http://host/a.csv",
		"https://host/@scope/a.csv":                "https://host/@scope/a.csv",
		"data/a@b?.csv":                            "data/a@b?.csv",
	} {
		if got := Redact(location); got != want {
			t.Errorf("%s became %s", location, got)
		}
	}
}
