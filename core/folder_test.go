package core

import (
	"archive/zip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

var writeFixture = flag.Bool("write-fixture", false, "write the test database of the current format version")

func filesIn(t *testing.T, dir string) (names []string, bytes int64) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && !entry.IsDir() {
			names, bytes = append(names, name), bytes+info.Size()
		}
		return err
	}))
	return names, bytes
}

func runSteps(t *testing.T, db *DB, n int) {
	for range n {
		_, err := runStep(db)
		must(t, err)
	}
}

func TestDamageIsFoundAndNeverBelieved(t *testing.T) {
	db := newWorkloadDB(t)
	update(t, db, func(tx *Tx) {
		for i := range 300 {
			tx.Update(counterOf(tx.Live()), cell(value.NameOf(fmt.Sprint("filler", i)), i))
		}
	})
	runSteps(t, db, 7)
	must(t, db.Close())
	stepAt(t, db.path) // so that the data is in a value log that is not the last
	names, _ := filesIn(t, db.path)
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	for _, name := range names {
		for trial := range 3 + *seeds {
			image := t.TempDir()
			must(t, os.CopyFS(image, os.DirFS(db.path)))
			data, err := os.ReadFile(filepath.Join(image, name))
			switch must(t, err); {
			case trial == 0 || len(data) == 0:
				must(t, os.Remove(filepath.Join(image, name)))
			case trial < 3:
				must(t, os.WriteFile(filepath.Join(image, name), data[:(trial-1)*random.IntN(len(data))], 0o644))
			default:
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
				must(t, os.WriteFile(filepath.Join(image, name), data, 0o644))
			}
			damaged, err := Open(image, Options{})
			if err == nil {
				if err = damaged.Read(func(view *View) { view.Check(context.Background()) }); err == nil && stepIn(t, damaged) != 7 {
					t.Errorf("with %s damaged (trial %d), the answers are wrong", name, trial)
				}
				must(t, damaged.Close())
			}
			if err != nil && !errors.Is(err, fault.Corruption) && !strings.Contains(err.Error(), "format version") {
				t.Errorf("with %s damaged (trial %d): %v", name, trial, err)
			} else if err != nil {
				refused++
			}
		}
	}
	if refused < len(names) {
		t.Fatalf("only %d trials were refused, so the damage misses the data", refused)
	}
}

func TestSpaceComesBack(t *testing.T) {
	rows := 40 * sizes.BulkRows
	random := rand.New(rand.NewPCG(5, 6))
	change := func(tx *Tx, fn func(value.RID)) {
		tx.View().Each(tx.Catalog().Named("V"), func(rids []int64) {
			for _, rid := range rids {
				fn(value.RID(rid))
			}
		})
	}
	rewrite := func(tx *Tx) {
		change(tx, func(rid value.RID) { tx.Update(rid, cell(noteName, random.Int())) })
	}
	load := func(tx *Tx) {
		change(tx, func(rid value.RID) { tx.Delete(rid) })
		appendKeys(tx, "V", 0, rows)
		rewrite(tx)
	}
	sizeAfter := func(rounds int, round func(*Tx)) int64 {
		db := newDB(t)
		update(t, db, load)
		for range rounds {
			update(t, db, round)
		}
		must(t, db.Close())
		_, bytes := filesIn(t, db.path)
		return bytes
	}
	fresh := sizeAfter(0, nil)
	for name, round := range map[string]func(*Tx){"loading and deleting": load, "updating": rewrite} {
		if size := sizeAfter(10, round); size > 2*fresh {
			t.Errorf("after ten rounds of %s the folder has %d bytes, and a fresh one %d", name, size, fresh)
		}
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func TestCreateAndDropTouchOnlyWhatIsOurs(t *testing.T) {
	db := newDB(t)
	_, err := Create(db.path, Options{})
	wantError(t, err, fault.Storage, "already exists")
	must(t, os.WriteFile(filepath.Join(db.path, "notes.txt"), nil, 0o644))
	update(t, db, func(tx *Tx) { insertKey(tx, 1) })
	must(t, db.Drop())
	if names, _ := filesIn(t, db.path); len(names) != 1 || names[0] != "notes.txt" {
		t.Errorf("dropping left %v", names)
	}
	must(t, os.CopyFS(filepath.Join(db.path, chunksDir), os.DirFS("testdata")))
	_, err = Create(db.path, Options{})
	wantError(t, err, fault.Storage, "choose another folder")
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	db := newDB(t)
	must(t, db.Close())
	must(t, os.WriteFile(filepath.Join(db.path, formatFile), fmt.Appendf(nil, formatPattern, FormatVersion+1), 0o644))
	_, err := Open(db.path, Options{})
	wantError(t, err, fault.Storage, fmt.Sprint("format version ", FormatVersion+1))
}

// Each fixture is a folder as a crash left it after step 9, so it has a log to replay as well as chunks.
func TestEveryFormatVersionOpens(t *testing.T) {
	if sizes.GroupShift != 16 {
		t.Skip("the tiny sizes are another format")
	}
	fixture := func(version int) string { return fmt.Sprintf("testdata/format-%d.zip", version) }
	if *writeFixture {
		db := newWorkloadDB(t)
		runSteps(t, db, 9)
		file, err := os.Create(fixture(FormatVersion))
		must(t, err)
		archive := zip.NewWriter(file)
		db.exclusively(func() { must(t, errors.Join(archive.AddFS(os.DirFS(db.path)), archive.Close(), file.Close())) })
	}
	for version := 1; version <= FormatVersion; version++ {
		archive, err := zip.OpenReader(fixture(version))
		must(t, err)
		dir := t.TempDir()
		if must(t, errors.Join(os.CopyFS(dir, archive), archive.Close())); stepAt(t, dir) != 9 {
			t.Errorf("the database of format %d is not whole", version)
		}
	}
}

func TestReadOnly(t *testing.T) {
	db := newWorkloadDB(t)
	runSteps(t, db, 5)
	unclean := t.TempDir()
	db.exclusively(func() { must(t, os.CopyFS(unclean, os.DirFS(db.path))) })
	for _, path := range []string{db.path, unclean} { // beside a writer in this process, and after a crash
		reader, err := Open(path, Options{ReadOnly: true})
		if must(t, err); stepIn(t, reader) != 5 {
			t.Error("a reader does not see every commit")
		}
		_, err = runStep(reader)
		wantError(t, err, fault.Transaction, "read-only")
		wantError(t, reader.Update(t.Context(), func(tx *Tx) { tx.CreateType("New", catalog.Vertex) }), fault.Transaction, "read-only")
		wantError(t, reader.Drop(), fault.Transaction, "read-only")
	}
	runSteps(t, db, 1)
}

func TestBackupWhileWritersGoOn(t *testing.T) {
	db := newWorkloadDB(t)
	runSteps(t, db, 3)
	file := filepath.Join(t.TempDir(), "a", "db.backup")
	var writing sync.WaitGroup
	writing.Go(func() { runSteps(t, db, 8) })
	must(t, db.Backup(t.Context(), file))
	writing.Wait()
	wantError(t, db.Backup(t.Context(), file), fs.ErrExist, "exists")

	restored := filepath.Join(t.TempDir(), "restored")
	if must(t, Restore(file, restored)); stepAt(t, restored) < 3 {
		t.Error("the backup lacks commits that came before it")
	}
	wantError(t, Restore(file, restored), fault.Storage, "already exists")

	whole, err := os.ReadFile(file)
	must(t, err)
	flipped := append([]byte(nil), whole...)
	flipped[len(whole)/2] ^= 1
	for _, data := range [][]byte{nil, whole[:len(whole)-1], whole[:len(whole)/2], flipped} {
		must(t, os.WriteFile(file, data, 0o644))
		if wantError(t, Restore(file, restored+"2"), fault.Corruption, "damaged"); exists(restored + "2") {
			t.Error("a failed restore left a folder")
		}
	}
}
