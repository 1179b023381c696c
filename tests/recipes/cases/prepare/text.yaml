tables:
  - &gaps {t: {columns: {a b: string, n: integer}, rows: [[x, 1], ["", 2], [null, null]]}}
  - &words {t: {columns: &one {/each: string}, rows: [["éMILE o'NEIL-roy. 2ND ONE!\nyes"], [""], [null]]}}
  - &dots {t: {columns: *one, rows: [[a.b.A.], [a.], [null]]}}
  - &codes {t: {columns: *one, rows: [["a1b22c,\\d"], [a], [null]]}}
cases:
  concatenate:
    inputs: *gaps
    settings:
      steps:
        - {type: concatenate, columns: [a b, n], separator: "'", output: all, skip_empty: false}
        - {type: concatenate, columns: [a b, n], output: a b}
    gives:
      columns: {a b: string, n: integer, all: string}
      rows: [[x 1, 1, x'1], ["2", 2, "'2"], [null, null, "'"]]
  trim:
    inputs: {t: {columns: {a b: string, c: string}, rows: [["\t a \n b\u00a0", "00100"], [null, "0"]]}}
    settings:
      steps:
        - {type: trim, columns: [a b], collapse_spaces: true}
        - {type: trim, columns: [c], side: start, characters: "0"}
    gives: {columns: {a b: string, c: string}, rows: [[a b, "100"], [null, ""]]}
  trim numbers:
    inputs: *gaps
    settings: {steps: [{type: trim, columns: [n]}]}
    broken: settings.steps.0.columns.0
    says: needs text
  title case:
    inputs: *words
    settings: {steps: [{type: change_case, columns: [/each], case: title}]}
    gives: {columns: *one, rows: [["Émile O'neil-Roy. 2nd One!\nYes"], [""], [null]]}
  sentence case:
    inputs: *words
    settings: {steps: [{type: change_case, columns: [/each], case: sentence}]}
    gives: {columns: *one, rows: [["Émile o'neil-roy. 2nd one!\nYes"], [""], [null]]}
  text is no pattern:
    inputs: *dots
    settings: {steps: [{type: find_replace, columns: [/each], find: a., replacement: '\1', ignore_case: true}]}
    gives: {columns: *one, rows: [['\1b.\1'], ['\1'], [null]]}
  the whole cell:
    inputs: *dots
    settings: {steps: [{type: find_replace, columns: [/each], mode: whole_cell, find: a., replacement: z}]}
    gives: {columns: *one, rows: [[a.b.A.], [z], [null]]}
  a whole cell that is replaced by nothing is null:
    inputs: {t: {columns: *one, rows: [[NA], [na], [NAB], [""], [null]]}}
    settings: {steps: [{type: find_replace, columns: [/each], mode: whole_cell, find: NA}]}
    gives: {columns: *one, rows: [[null], [na], [NAB], [""], [null]]}
  a pattern:
    inputs: *dots
    settings:
      steps: [{type: find_replace, columns: [/each], mode: pattern, find: '([a-z])\.', replacement: '<\1>'}]
    gives: {columns: *one, rows: [[<a><b>A.], [<a>], [null]]}
  a bad pattern:
    inputs: *dots
    settings: {steps: [{type: find_replace, columns: [/each], mode: pattern, find: "(a"}]}
    broken: settings.steps.0.find
    says: "not a valid pattern: missing )"
  a group that the pattern lacks:
    inputs: *dots
    settings:
      steps: [{type: find_replace, columns: [/each], mode: pattern, find: '(a)[(]\(', replacement: '\2'}]
    broken: settings.steps.0.replacement
    says: no group 2
  split keeps the rest:
    inputs: *dots
    settings: {steps: [{type: split_column, column: /each, separator: ., outputs: [/each, ""]}]}
    gives: {columns: {/each: string, /each_2: string}, rows: [[a, b.A.], [a, ""], [null, null]]}
  split drops the rest:
    inputs: *dots
    settings: {steps: [{type: split_column, column: /each, separator: ., outputs: [/each, b], rest: drop}]}
    gives: {columns: {/each: string, b: string}, rows: [[a, b], [a, ""], [null, null]]}
  split by a pattern:
    inputs: *codes
    settings: {steps: [{type: split_column, column: /each, mode: pattern, separator: '\d+', outputs: [/each, b]}]}
    gives: {columns: {/each: string, b: string}, rows: [[a, "b22c,\\d"], [a, null], [null, null]]}
  extract groups:
    inputs: *codes
    settings:
      steps:
        - {type: extract_pattern, column: /each, pattern: '(?:B)(\d+)(?P<next>.)(x)?', outputs: [n], ignore_case: true}
    gives:
      columns: {/each: string, n: string, next: string, /each_3: string}
      rows: [["a1b22c,\\d", "22", c, null], [a, null, null, null], [null, null, null, null]]
  extract ten groups:
    inputs: {t: {columns: {s: string}, rows: [[abcdefghij]]}}
    settings:
      steps:
        - {type: extract_pattern, column: s, pattern: (.)(.)(.)(.)(.)(.)(.)(.)(.)(.)}
        - {type: keep_columns, columns: [s_10]}
    gives: {columns: {s_10: string}, rows: [[j]]}
  extract all matches:
    inputs: *codes
    settings: {steps: [{type: extract_pattern, column: /each, pattern: '\d+', outputs: [/each], all_matches: true}]}
    gives: {columns: {/each: list(string)}, rows: [[["1", "22"]], [[]], [null]]}
