cases:
  the output is the input, with nulls and awkward names:
    inputs:
      t:
        columns: {'a "b"': string, select: integer}
        rows: [[x, null], [null, 2]]
    settings: {connection: warehouse, table: sales}
    gives:
      columns: {'a "b"': string, select: integer}
      rows: [[x, null], [null, 2]]
  no connection:
    inputs: &t {t: {columns: {n: integer}, rows: [[1]]}}
    broken: settings.connection
    says: Choose a connection
  no table:
    inputs: *t
    settings: {connection: warehouse, table: " "}
    broken: settings.table
    says: Enter the table's name
