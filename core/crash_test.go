package core

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

func watch(t testing.TB, watcher func(point string) error) {
	disk.Watcher.Store(&watcher)
	t.Cleanup(func() { disk.Watcher.Store(nil) })
}

// The workload is numbered steps. Each is one transaction that rewrites the counter, the first W, and replaces the
// last step's V records, of which some steps have enough to go straight to chunks. So the counter says what a whole
// database must hold.

func recordsOf(step int) int {
	if step%4 == 3 {
		return sizes.BulkRows + step
	}
	return min(step, 3)
}

func counterOf(view *View) value.RID { return value.NewRID(view.Catalog().Named("W").ID, 0) }

func newWorkloadDB(t *testing.T) *DB {
	db := newDB(t)
	db.SetSync(true)
	update(t, db, func(tx *Tx) { tx.Insert(tx.Catalog().Named("W"), cell(noteName, 0)) })
	return db
}

func runStep(db *DB) (step int, err error) {
	err = db.Update(context.Background(), func(tx *Tx) {
		before, counter := tx.View(), counterOf(tx.View())
		step = int(before.Get(counter, noteName).Word()) + 1
		before.Each(tx.Catalog().Named("V"), func(rids []int64) {
			for _, rid := range rids {
				tx.Delete(value.RID(rid))
			}
		})
		appendKeys(tx, "V", step, recordsOf(step)-1)
		tx.InsertEdge(tx.Catalog().Named("E"), counter, insertKey(tx, -step), nil)
		tx.Update(counter, cell(noteName, step))
	})
	return step, err
}

// stepIn returns the last step that a database holds, and checks that it holds all of that one and no other.
func stepIn(t *testing.T, db *DB) (step int) {
	t.Helper()
	must(t, db.Read(func(view *View) {
		step = int(view.Get(counterOf(view), noteName).Word())
		if records, want := view.Check(context.Background()), 1+recordsOf(step)+min(step, 1); records != int64(want) {
			t.Errorf("after step %d there are %d records, want %d", step, records, want)
		}
	}))
	return step
}

func stepAt(t *testing.T, path string) int {
	t.Helper()
	db, err := Open(path, Options{})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	return stepIn(t, db)
}

// TestMain is also the process that gets killed. It prints each step whose commit has returned.
func TestMain(m *testing.M) {
	path := os.Getenv("WORKLOAD_PATH")
	if path == "" {
		os.Exit(m.Run())
	}
	var left atomic.Int64
	hits, _ := strconv.Atoi(os.Getenv("WORKLOAD_HITS"))
	left.Store(int64(hits))
	die := func(point string) error {
		if point == os.Getenv("WORKLOAD_POINT") && left.Add(-1) == 0 {
			self, _ := os.FindProcess(os.Getpid())
			if err := self.Kill(); err != nil {
				return err
			}
			select {}
		}
		return nil
	}
	disk.Watcher.Store(&die)
	db, err := Open(path, Options{})
	for i := 1; err == nil && i <= 9; i++ {
		var step int
		if step, err = runStep(db); err == nil {
			fmt.Println(step)
		}
		if i%5 == 0 {
			err = errors.Join(err, db.Checkpoint())
		}
	}
	if err == nil {
		err = db.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// runUntilKilled returns the last step that was acknowledged, or known if there was none.
func runUntilKilled(t *testing.T, path, point string, hits int, after time.Duration, known int) int {
	ctx, stop := context.WithTimeout(t.Context(), after)
	defer stop()
	child := exec.CommandContext(ctx, os.Args[0])
	child.Env = append(os.Environ(), "WORKLOAD_PATH="+path, "WORKLOAD_POINT="+point, fmt.Sprint("WORKLOAD_HITS=", hits), "GORACE=atexit_sleep_ms=0")
	var complaints bytes.Buffer
	child.Stderr = &complaints
	printed, _ := child.Output() // it is meant to die
	if complaints.Len() > 0 {
		t.Fatalf("the workload failed: %s", &complaints)
	}
	for lines := bufio.NewScanner(bytes.NewReader(printed)); lines.Scan(); {
		known, _ = strconv.Atoi(lines.Text())
	}
	return known
}

func TestAKillLosesNothing(t *testing.T) {
	db := newWorkloadDB(t)
	must(t, db.Close())
	step := 0
	// Each kill is followed by a second, in the recovery from the first or soon after, before the folder is looked at.
	kill := func(point string, hits int, after time.Duration, again string) {
		acknowledged := runUntilKilled(t, db.path, point, hits, after, step)
		acknowledged = runUntilKilled(t, db.path, again, 1, time.Minute, acknowledged)
		if step = stepAt(t, db.path); step < acknowledged || step > acknowledged+2 {
			t.Fatalf("killed at %q number %d and at %q, it holds step %d, but had acknowledged %d", point, hits, again, step, acknowledged)
		}
	}
	points := []string{"log write", "log sync", "store write", "store written", "log removal"}
	for i, point := range points {
		for hits := 1; hits <= max(*seeds/2, 3); hits++ {
			kill(point, hits, time.Minute, points[(i+hits)%len(points)])
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 * *seeds {
		kill("", 0, time.Duration(1+random.IntN(120))*time.Millisecond, points[random.IntN(len(points))])
	}
}

// A kill keeps the system's cache, so it says nothing of syncing. Here a log file keeps only what it had at a sync.
func TestAPowerCutLosesNothing(t *testing.T) {
	db := newWorkloadDB(t)
	must(t, db.Checkpoint())
	logs := func(dir string) []string {
		found, _ := filepath.Glob(filepath.Join(dir, "redo-*"))
		return found
	}
	var synced sync.Map
	watch(t, func(point string) error {
		for i, files := 0, logs(db.path); point == "log sync" && i < len(files); i++ {
			data, _ := os.ReadFile(files[i])
			synced.Store(filepath.Base(files[i]), data)
		}
		return nil
	})
	afterPowerCut := func() int {
		image := t.TempDir()
		db.exclusively(func() { must(t, os.CopyFS(image, os.DirFS(db.path))) })
		for _, file := range logs(image) {
			data, _ := synced.LoadOrStore(filepath.Base(file), []byte{})
			must(t, os.WriteFile(file, data.([]byte), 0o644))
		}
		return stepAt(t, image)
	}
	for range 9 {
		step, err := runStep(db)
		if must(t, err); afterPowerCut() != step {
			t.Fatalf("step %d was acknowledged, and lost", step)
		}
	}
	db.SetSync(false) // which shows that the test can tell
	if step, err := runStep(db); err != nil || afterPowerCut() != step-1 {
		t.Fatalf("without syncing, step %d should be lost whole (%v)", step, err)
	}
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	for _, point := range []string{"full", "log write", "log sync", "store write", "store written", "log removal"} {
		t.Run(point, func(t *testing.T) {
			for hit := int64(1); hit <= int64(*seeds); hit++ {
				db := newWorkloadDB(t)
				var hits atomic.Int64
				watch(t, func(reached string) error {
					if reached == point && hits.Add(1) == hit {
						return syscall.EIO
					}
					return nil
				})
				done, unsure := 0, 0
				for i := range 8 {
					step, err := runStep(db)
					if err == nil {
						done = step
					} else if unsure = 1; !errors.Is(err, fault.Storage) {
						t.Fatalf("step %d failed with %v", step, err)
					}
					if i == 4 {
						_ = db.Checkpoint() // which may be what fails
					}
					if stepIn(t, db) != done {
						t.Fatalf("reads do not show step %d", done)
					}
				}
				if done < 7 && (point == "full" || point == "log write") {
					t.Errorf("writes did not resume: only %d steps were done", done)
				}
				disk.Watcher.Store(nil)
				_ = db.Close() // after a failed sync it says so again
				if step := stepAt(t, db.path); step < done || step > done+unsure {
					t.Fatalf("failure %d: it holds step %d, but had acknowledged %d", hit, step, done)
				}
			}
		})
	}
}

func TestATransactionOutlivesAFullDisk(t *testing.T) {
	db := newDB(t)
	tx := db.Begin()
	defer tx.Rollback()
	text := value.Row{{Name: noteName, Value: value.OfString(string(make([]byte, sizes.DeltaBytes/16)))}}
	fill := func() {
		for i := range 40 + 6<<20/(sizes.DeltaBytes/16) {
			tx.Insert(tx.Catalog().Named("W"), append(cell(keyName, i), value.Field{Name: noteName, Value: value.OfString(fmt.Sprint(i, text[0].Value))}))
		}
	}
	must(t, tx.Run(t.Context(), func() { appendKeys(tx, "V", 0, sizes.BulkRows) }))
	watch(t, func(string) error { return syscall.ENOSPC })
	if err := tx.Run(t.Context(), fill); !errors.Is(err, disk.ErrFull) {
		t.Fatalf("writing to a full disk gave %v", err)
	}
	disk.Watcher.Store(nil)
	must(t, tx.Commit())
	if recovered := crash(t, db); count(t, recovered, "V") != sizes.BulkRows || count(t, recovered, "W") != 0 || recovered.Close() != nil {
		t.Fatal("the transaction does not hold exactly the statement that succeeded")
	}
}
