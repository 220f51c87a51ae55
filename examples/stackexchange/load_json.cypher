// One response of the Stack Exchange API. An owner who is gone has no user_id.
CALL apoc.load.json('file:///questions.json') YIELD value
UNWIND value.items AS item
MERGE (q:Question {id: item.question_id})
  ON CREATE SET q.title = item.title, q.score = item.score, q.created = datetime({epochSeconds: item.creation_date})
FOREACH (name IN item.tags |
  MERGE (t:Tag {name: name})
  MERGE (q)-[:TAGGED]->(t))
FOREACH (owner IN [o IN [item.owner] WHERE o.user_id IS NOT NULL] |
  MERGE (u:User {id: owner.user_id}) ON CREATE SET u.name = owner.display_name
  MERGE (u)-[:ASKED]->(q))
WITH q, item
UNWIND item.answers AS answer
MERGE (a:Answer {id: answer.answer_id}) ON CREATE SET a.score = answer.score, a.accepted = answer.is_accepted
MERGE (a)-[:ANSWERS]->(q)
WITH a, answer.owner AS owner WHERE owner.user_id IS NOT NULL
MERGE (u:User {id: owner.user_id}) ON CREATE SET u.name = owner.display_name
MERGE (u)-[:PROVIDED]->(a);
