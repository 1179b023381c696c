tables:
  - &towns
    l:
      columns: {'The "name"': string, n: integer}
      rows: [[" ZURICH", 1], [null, 1], [Berne, 1], ["", 1], [Oslo, 2], [Berne, 2]]
    r:
      columns: {k0: string, n: integer}
      rows: [[Zürich, 1], [Borne, 2], [null, 1], [Bern, 1], [a, 1]]
  - &on {left: 'The "name"', right: k0}
  - &columns {'The "name"': string, n: integer, k0: string, r_n: integer, score: integer}
cases:
  the best match, the first among equals, and none for null or empty text:
    inputs: *towns
    settings: {<<: *on, max_distance: 1}
    notes: [3 of 6 rows of l found a match. For 2 of them several are equally good]
    refers: {settings.left: ['The "name"'], settings.right: [k0]}
    gives:
      columns: *columns
      rows:
        - [" ZURICH", 1, Zürich, 1, 0]
        - [null, 1, null, null, null]
        - [Berne, 1, Borne, 2, 1]
        - ["", 1, null, null, null]
        - [Oslo, 2, null, null, null]
        - [Berne, 2, Borne, 2, 1]
  all matches, where case and accents count:
    inputs: *towns
    variables: {edits: 1}
    settings:
      <<: *on
      max_distance: ${edits}
      matches: all
      type: inner
      ignore_case: false
      ignore_accents: false
    gives:
      columns: *columns
      rows:
        - [Berne, 1, Borne, 2, 1]
        - [Berne, 1, Bern, 1, 1]
        - [Berne, 2, Borne, 2, 1]
        - [Berne, 2, Bern, 1, 1]
  with columns that must be equal:
    inputs: *towns
    settings: {<<: *on, max_distance: 1, type: inner, equal: [{left: n, right: n}]}
    gives:
      columns: *columns
      rows: [[" ZURICH", 1, Zürich, 1, 0], [Berne, 1, Bern, 1, 1], [Berne, 2, Borne, 2, 1]]
  similarity counts characters, and its threshold is inclusive:
    inputs:
      a: {columns: {x: string}, rows: [[東京都港区], [abcde]]}
      b: {columns: {y: string}, rows: [[東京都北区], [abcxy], [abcd], [abcde]]}
    settings: {left: x, right: y, measure: similarity, matches: all, score_column: how alike}
    gives:
      columns: {x: string, y: string, how alike: float}
      rows: [[東京都港区, 東京都北区, 0.8], [abcde, abcde, 1.0], [abcde, abcd, 0.8]]
  numbers:
    inputs: *towns
    settings: {left: n, right: k0}
    broken: settings.left
    says: compares text
  a threshold out of range:
    inputs: *towns
    settings: {<<: *on, measure: similarity, min_similarity: 80}
    broken: settings.min_similarity
    says: from 0 to 1
  a distance that is no number:
    inputs: *towns
    settings: {<<: *on, max_distance: 1 or true}
    broken: settings.max_distance
    says: not a whole number
  a score column whose name is taken:
    inputs: *towns
    settings: {<<: *on, score_column: N}
    broken: settings.score_column
    says: two columns named
