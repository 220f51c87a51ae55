// Command stackoverflow writes a graph shaped like Stack Overflow's, in Neo4j's bulk format.
// With 30 million nodes it has 78 million relationships and 280 million properties.
// It prints the row counts, and a sum over each kind of relationship that comes out right only if the ends are.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	folder  = flag.String("folder", ".", "where to write the files")
	nodes   = flag.Int("nodes", 30_000_000, "how many nodes")
	textIDs = flag.Bool("text-ids", false, "write ids that are not numbers")

	random = rand.New(rand.NewPCG(1, 2))
	words  = strings.Fields("how to sort a list in python java error when using async query null pointer index out of range " +
		"why does my loop fail with the wrong type convert string date array map thread test build slow")
)

type line []byte

func (l line) number(n int) line { return append(strconv.AppendInt(l, int64(n), 10), ',') }

func (l line) id(prefix string, n int) line {
	if !*textIDs {
		return l.number(2*n + 1) // with gaps, as deletions leave
	}
	return append(strconv.AppendUint(append(l, prefix...), uint64(uint32(n)*2654435761), 36), ',')
}

func (l line) text(count int) line {
	l = append(l, '"')
	for range count {
		l = append(append(l, words[random.IntN(len(words))]...), ' ')
	}
	return append(l[:len(l)-1], '"', ',')
}

// skewed picks from n things, a few of them most of the time.
func skewed(n int) int { return int(math.Pow(float64(n), random.Float64())) - 1 }

func write(name, header string, rows int, row func(l line, i int) line) {
	file, err := os.Create(filepath.Join(*folder, name))
	if err != nil {
		log.Fatal(err)
	}
	out := bufio.NewWriterSize(file, 1<<20)
	_, _ = fmt.Fprintln(out, header) // Flush reports any failure
	var l line
	for i := range rows {
		l = row(l[:0], i)
		l[len(l)-1] = '\n'
		_, _ = out.Write(l)
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	tags, users := *nodes/750+1, *nodes*15/100
	posts := *nodes - tags - users
	questions, start := posts*2/5, 1_217_000_000
	reputation, score := make([]int, users), make([]int, posts)
	var parentSum, postedSum, taggedSum int
	write("tags.csv", "tagId:ID(Tag),name,rank:int", tags, func(l line, i int) line { return l.id("t", i).text(2).number(i) })
	write("users.csv", "userId:ID(User),name,reputation:int,createdAt:long,views:int,upVotes:int", users, func(l line, i int) line {
		reputation[i] = skewed(500_000)
		return l.id("u", i).text(2).number(reputation[i]).number(start + i).number(skewed(9000)).number(skewed(3000))
	})
	const postHeader = "postId:ID(Post),title,postType:int,createdAt:long,score:int,views:int,answers:int,comments:int,favorites:int,updatedAt:long"
	write("posts.csv", postHeader, posts, func(l line, i int) line {
		score[i] = skewed(900)
		l = l.id("p", i).text(3 + random.IntN(6)).number(1 + min(i/questions, 1)).number(start + 8*i).number(score[i]).number(skewed(99_000))
		return l.number(skewed(20)).number(skewed(30)).number(skewed(200)).number(start + 8*i + skewed(9_000_000))
	})
	write("parents.csv", ":START_ID(Post),:END_ID(Post)", posts-questions, func(l line, i int) line {
		question := random.IntN(questions)
		parentSum += score[question] * score[questions+i]
		return l.id("p", question).id("p", questions+i)
	})
	write("posted.csv", ":START_ID(User),:END_ID(Post)", posts, func(l line, i int) line {
		user := skewed(users)
		postedSum += reputation[user] * score[i]
		return l.id("u", user).id("p", i)
	})
	tagged := *nodes*26/10 - 2*posts + questions
	write("tagged.csv", ":START_ID(Post),:END_ID(Tag)", tagged, func(l line, i int) line {
		question, tag := int(float64(i)/float64(tagged)*float64(questions)), skewed(tags)
		taggedSum += score[question] * tag
		return l.id("p", question).id("t", tag)
	})
	fmt.Printf(`{"vertices": %d, "edges": %d, "sums": [%d, %d, %d]}`, *nodes, 2*posts-questions+tagged, parentSum, postedSum, taggedSum)
}
