// Questions, with their tags and owners. A question whose owner is gone has an empty owner_id.
LOAD CSV WITH HEADERS FROM 'file:///questions.csv' AS row
MERGE (q:Question {id: toInteger(row.question_id)})
  ON CREATE SET q.title = row.title,
                q.score = toInteger(row.score),
                q.created = datetime({epochSeconds: toInteger(row.creation_date)})
FOREACH (name IN split(row.tags, ';') |
  MERGE (t:Tag {name: name})
  MERGE (q)-[:TAGGED]->(t))
WITH q, row WHERE row.owner_id IS NOT NULL
MERGE (u:User {id: toInteger(row.owner_id)}) ON CREATE SET u.name = row.owner_name
MERGE (u)-[:ASKED]->(q);

// Answers, committed in batches.
:auto LOAD CSV WITH HEADERS FROM 'file:///answers.csv' AS row
CALL (row) {
  MATCH (q:Question {id: toInteger(row.question_id)})
  MERGE (a:Answer {id: toInteger(row.answer_id)})
    ON CREATE SET a.score = toInteger(row.score), a.accepted = toBoolean(row.is_accepted)
  MERGE (a)-[:ANSWERS]->(q)
  WITH a, row WHERE row.owner_id IS NOT NULL
  MERGE (u:User {id: toInteger(row.owner_id)}) ON CREATE SET u.name = row.owner_name
  MERGE (u)-[:PROVIDED]->(a)
} IN TRANSACTIONS OF 1000 ROWS;
