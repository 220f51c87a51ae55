package library

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func utilFunctions() []*functions.Function {
	return []*functions.Function{
		digest("md5", md5.New), digest("sha1", sha1.New), digest("sha256", sha256.New), digest("sha384", sha512.New384), digest("sha512", sha512.New),
		function(`util.compress(text STRING, algorithm ANY="gzip") STRING`, "Compresses text by gzip or deflate, to Base64.",
			func(_ *env, a []val) val { return str(base64.StdEncoding.EncodeToString(compress(a))) }),
		function(`apoc.util.compress(text STRING, config ANY="gzip") ANY`, "Compresses text by gzip or deflate, to bytes.",
			func(_ *env, a []val) val { return value.OfText(value.Bytes, string(compress(a))) }),
		function(`util.decompress(data ANY, algorithm ANY="gzip") STRING`, "Undoes util.compress, from Base64 or bytes.", decompress),
		volatile(function("util.sleep(milliseconds INTEGER) BOOLEAN", "Waits, and gives true.", func(e *env, a []val) val {
			sleep(e, a[0])
			return value.OfBool(true)
		})),
		volatile(function("util.validate(condition BOOLEAN?, message STRING) BOOLEAN", "Fails with a message unless a condition holds.",
			func(_ *env, a []val) val {
				if !a[0].IsTrue() {
					fault.Raise(fault.Query, "%s", a[1].Text())
				}
				return a[0]
			})),
		volatile(function("util.validatePredicate(fails BOOLEAN?, message STRING, arguments LIST=[]) BOOLEAN",
			"Fails with a formatted message if a condition holds, and otherwise gives true.", failIf)),
		volatile(function("create.uuid() STRING", "Gives a random UUID.", func(*env, []val) val { return str(uuid.NewString()) })),
		volatile(function("create.uuidBase64() STRING", "Gives a random UUID in 22 characters.", func(*env, []val) val {
			id := uuid.New()
			return str(base64.RawURLEncoding.EncodeToString(id[:]))
		})),
	}
}

func utilProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		procedure("util.sleep(milliseconds INTEGER)", "Waits.", func(c *functions.Call, a []val, _ emit) { sleep(c.Env, a[0]) }),
		procedure("util.validate(fails BOOLEAN?, message STRING, arguments LIST=[])", "Fails with a formatted message if a condition holds.",
			func(c *functions.Call, a []val, _ emit) { failIf(c.Env, a) }),
	}
}

func digest(name string, start func() hash.Hash) *functions.Function {
	description := "Gives the " + strings.ToUpper(name) + " hash of a value's text, or of a list's items run together."
	return function("util."+name+"(value ANY) STRING", description, func(_ *env, a []val) val {
		h := start()
		for _, item := range present(functions.Items(a[0])) {
			text := item.Text()
			if item.Kind() != value.Bytes {
				text = item.String()
			}
			_, _ = io.WriteString(h, text) // a hash cannot fail
		}
		return str(hex.EncodeToString(h.Sum(nil)))
	})
}

// isGzip takes the algorithm's name, or APOC's {compression: name}.
func isGzip(algorithm val) bool {
	if algorithm.Kind() == value.Map {
		checkKeys(algorithm, "compression")
		return algorithm.Get("compression").IsNull() || isGzip(str(algorithm.Get("compression").String()))
	}
	name := strings.ToLower(functions.TextOf(algorithm))
	if name != "gzip" && name != "deflate" {
		invalid("the algorithm is gzip or deflate, not %s", algorithm.Quoted())
	}
	return name == "gzip"
}

func compress(a []val) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser = zlib.NewWriter(&packed)
	if isGzip(a[1]) {
		w = gzip.NewWriter(&packed)
	}
	_, err := io.WriteString(w, a[0].Text())
	fault.Check(err)
	fault.Check(w.Close())
	return packed.Bytes()
}

func decompress(e *env, a []val) val {
	var r io.Reader = strings.NewReader(a[0].Text())
	if a[0].Kind() != value.Bytes {
		r = base64.NewDecoder(base64.StdEncoding, strings.NewReader(functions.TextOf(a[0])))
	}
	var err error
	if isGzip(a[1]) {
		r, err = gzip.NewReader(r)
	} else {
		r, err = zlib.NewReader(r)
	}
	var text []byte
	most := min(sizes.MaxValueBytes, max(e.Spare()/4, 1<<20))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(r, most+1))
	}
	if functions.CheckSize(len(text)); int64(len(text)) > most {
		fault.Raise(fault.MemoryLimit, "the decompressed text needs more memory than the limit allows")
	}
	return str(decoded(text, err))
}

func sleep(e *env, milliseconds val) {
	select {
	case <-time.After(time.Duration(functions.CountOf(milliseconds)) * time.Millisecond):
	case <-e.Context.Done():
		fault.Check(e.Context.Err())
	}
}

func failIf(e *env, a []val) val {
	if a[0].IsTrue() && len(a[2].List()) == 0 {
		fault.Raise(fault.Query, "%s", a[1].Text())
	} else if a[0].IsTrue() {
		fault.Raise(fault.Query, "%s", formatText(e, a[1:]).Text())
	}
	return value.OfBool(true)
}
