// Package tck runs the openCypher Technology Compatibility Kit, and has only tests. They read the kit from
// ../shared/opencypher-tck.tar.gz, beside the repository. One feature runs with -run TestTCK/Match1$.
package tck
