cases:
  every type, with nulls, in order:
    inputs:
      t: &everything
        columns:
          s: string
          i: integer
          f: float
          d: decimal(38,10)
          b: boolean
          day: date
          at: time
          moment: timestamp
          zoned: timestamptz
          items: list(integer)
        rows:
          - [z, 9223372036854775807, 0.1, "1234567890123456789012345678.0123456789", true,
             2024-02-29, "18:30:00", "2024-02-29 18:30:00.000001", "2024-02-29 18:30:00+00:00",
             [1, 2]]
          - [null, null, null, null, null, null, null, null, null, null]
          - ["", -9223372036854775808, -1.0e+300, "-0.5000000000", false,
             0001-01-01, "00:00:00", "1969-12-31 23:59:59", "1970-01-01 00:00:00+00:00", []]
    gives: *everything
  awkward names:
    inputs:
      it's "mine".csv: &awkward
        columns:
          select: integer
          a "b": integer
          a.b: integer
          " padded ": integer
          "*": integer
          '${x}\': integer
          größe 日本: integer
          "two\nlines": integer
          "-- /*": integer
        rows: [[1, 2, 3, 4, 5, 6, 7, 8, 9]]
    gives: *awkward
  no rows:
    inputs:
      t: &empty {columns: {a: date, b: "struct(x integer, y map(string, binary))"}, rows: []}
    gives: *empty
