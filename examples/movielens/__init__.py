"""What the MovieLens examples share.

Data:       files (layout), download, synthetic, blanking, datasets (the flags that choose among them)
Checks:     queries, answers (worked out in plain Python), published, checking
Databases:  databases, the only module here that imports arcadedb_embedded
"""
