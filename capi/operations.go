package main

import (
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

func transact(s *session, request *decoder) work {
	request.tuple(1)
	switch queries, action := s.open(), request.text(); action {
	case "begin":
		queries.Begin()
	case "commit":
		fault.Check(queries.Commit())
	case "rollback":
		queries.Rollback()
	case "sync":
		fault.Check(queries.DB().Sync())
	case "sync on", "sync off":
		queries.DB().SetSync(action == "sync on")
	case "depth":
	default:
		fault.Raise(fault.Argument, "%q is not an action on a transaction", action)
	}
	s.reply.int(int64(s.queries.Depth()))
	return nil
}

// items returns a list that must have n items.
func items(v value.Value, n int) []value.Value {
	if len(v.List()) != n {
		malformed()
	}
	return v.List()
}

func texts(v value.Value) (all []string) {
	for _, item := range v.List() {
		all = append(all, textOf(item))
	}
	return all
}
