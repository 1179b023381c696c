# The cases that Spark cannot run, each with what its refusal names.
'distinct: lists': the list column "l"
'conditions: times, timestamps and zones': the time column "at"
'formulas: a formula runs as written, with variables as values': list_apply()
'formulas: a null is not a match': the list column "tags"
'samples: more than there are': a LIMIT that is not a constant of at most 2,147,483,647
'fuzzy_join: the best match, the first among equals, and none for null or empty text': strip_accents()
'fuzzy_join: all matches, where case and accents count': nfc_normalize()
'fuzzy_join: with columns that must be equal': strip_accents()
'fuzzy_join: similarity counts characters, and its threshold is inclusive': strip_accents()
'pivot: recomputed values are sorted, and take the place of listed ones': a pivot that finds its values on each run
'pivot: recomputing from no rows, without keys, still gives a column': a pivot that finds its values on each run
'dates: the first format that fits': '%y in a format of strptime()'
'dates: offsets, integers and times': '%z in a format of strptime()'
'dates: format': the time column "clock"
'dates: truncating keeps the type': the time column "clock"
'dates: parts': the time column "clock"
'dates: whole units count': date_sub() by month
'numbers: a float on an edge begins its bin': a cast from float to string
'reshaping: unpivot keeps nulls': UNNEST
'reshaping: unpivot all others, without the empty': UNNEST
'reshaping: pivot between other steps': UNNEST
'reshaping: split into rows': UNNEST
'reshaping: split by a pattern, without the empty': string_split_regex()
'reshaping: a list into rows': UNNEST
'reshaping: a JSON array into rows': TRY
'reshaping: what is no JSON array': TRY
'reshaping: unnest JSON': json_extract_string()
'reshaping: what is no JSON': json_extract_string()
'reshaping: all of a struct': the struct column "s"
'reshaping: a path into a struct': the struct column "s"
'text: title case': list_transform()
'text: sentence case': list_transform()
'text: split by a pattern': string_split_regex()
'text: extract groups': all matches of a group that may take no part
'text: extract all matches': a column of type list
'types: nothing is rounded into a decimal': a cast from float to string
'types: to text': to_json()
'sql: types that are stored as others': values of type utinyint
'sync: every type, with nulls, in order': the time column "at"
'sync: no rows': the struct column "b"
'top_n: far more than there are': a LIMIT that is not a constant of at most 2,147,483,647
'window: a range of dates takes ties together, and nulls by themselves': a RANGE other than of integers, or of dates by days
'window: a range is not rounded to its column''s type': a RANGE other than of integers, or of dates by days
'window: a range may reach beyond what a decimal holds': a RANGE of this type
