package sql

import "arcadedb/query/plan"

func (b *binder) routine(*routine) (plan.Node, plan.Output) { panic("next") }
