// Command go builds a small graph with the engine as a Go library, and queries it: go run ./examples/go FOLDER
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"arcadedb/core"
	"arcadedb/core/value"
	"arcadedb/query"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the folder of a new database")
	}
	db, err := core.Create(os.Args[1], core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), query.NewEngine(db).NewSession()), db.Close()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, session *query.Session) error {
	defer session.Close()
	created, err := session.Command(ctx, "opencypher",
		"CREATE (p:Person {name: 'Ida'}), (p)-[:KNOWS]->(:Person {name: 'Noor'}), (p)-[:KNOWS]->(:Person {name: 'Wen'})")
	if err != nil {
		return err
	}
	created.Close()

	friends, err := session.Query(ctx, "sql",
		"SELECT name FROM (SELECT expand(out('KNOWS')) FROM Person WHERE name = ?) ORDER BY name", value.OfString("Ida"))
	if err != nil {
		return err
	}
	rows, err := friends.All(ctx)
	for _, row := range rows {
		fmt.Println("Ida knows", row.Map()[0].Value.Text())
	}
	return err
}
