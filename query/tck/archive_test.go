package tck

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v26"
	messages "github.com/cucumber/messages/go/v21"
)

const archivePath = "../../../shared/opencypher-tck.tar.gz"

// kit is the archive's content, with outlines and backgrounds expanded.
type kit struct {
	features []feature
	graphs   map[string]string // the statement that creates each named graph
}

type feature struct {
	name      string
	scenarios []*messages.Pickle
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readKit(t *testing.T) *kit {
	packed, err := os.ReadFile(archivePath)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the TCK is not at %s", archivePath)
	}
	must(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	k, files, newID := &kit{graphs: map[string]string{}}, tar.NewReader(unpacked), (&messages.Incrementing{}).NewId
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return k
		}
		must(t, err)
		text, err := io.ReadAll(files)
		must(t, err)
		switch name, extension, _ := strings.Cut(path.Base(header.Name), "."); extension {
		case "cypher":
			k.graphs[name] = strings.TrimRight(string(text), "; \r\n")
		case "feature":
			document, err := gherkin.ParseGherkinDocument(bytes.NewReader(text), newID)
			must(t, err)
			k.features = append(k.features, feature{name, gherkin.Pickles(*document, header.Name, newID)})
		}
	}
}

func tableOf(step *messages.PickleStep) (rows [][]string) {
	for _, row := range step.Argument.DataTable.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Value)
		}
		rows = append(rows, cells)
	}
	return rows
}
