tables:
  - &texts {t: {columns: {the day: string}, rows: [[31/12/2024], [1/2/24], [31/02/2024], [epoch], [""], [null]]}}
  - &moments
    t:
      columns: {the day: date, at: timestamp, clock: time}
      rows: [["2023-01-01", "2023-03-31 23:59:30", "18:30:15"], [null, null, null]]
cases:
  the first format that fits:
    inputs: *texts
    settings:
      steps: [{type: parse_date, column: the day, formats: ["%d/%m/%Y", "%d/%m/%y"], on_misfit: set_null}]
    gives: {columns: {the day: date}, rows: [["2024-12-31"], ["2024-02-01"], [null], [null], [null], [null]]}
    notes: [2 values of the day]
  a short year is not the year 24:
    inputs: *texts
    settings: {steps: [{type: parse_date, column: the day, formats: ["%d/%m/%Y"]}]}
    fails: true
    says: the day holds "1/2/24", which is not a date written as %d/%m/%Y
  offsets, integers and times:
    timezone: Europe/Berlin
    inputs: {t: {columns: {z: string, n: integer, c: string}, rows: [["2024-01-01 23:30 +0000", 20240131, "6:30 PM"]]}}
    settings:
      steps:
        - {type: parse_date, column: z, formats: ["%Y-%m-%d %H:%M %z"], to: timestamptz}
        - {type: format_date, column: z, format: "%d %H:%M"}
        - {type: parse_date, column: n, formats: ["%Y%m%d"]}
        - {type: parse_date, column: c, formats: ["%I:%M %p"], to: time}
    gives: {columns: {z: string, n: date, c: time}, rows: [["02 00:30", "2024-01-31", "18:30:00"]]}
  a bad format to read:
    inputs: *texts
    settings: {steps: [{type: parse_date, column: the day, formats: ["%Y", "%Y %Q"]}]}
    broken: settings.steps.0.formats.1
    says: not a valid format
  a format without codes:
    inputs: *texts
    settings: {steps: [{type: parse_date, column: the day, formats: [dd/MM/yyyy]}]}
    broken: settings.steps.0.formats.0
    says: written with codes
  a format without a year:
    inputs: *texts
    settings: {steps: [{type: parse_date, column: the day, formats: ["%d/%m"]}]}
    broken: settings.steps.0.formats.0
    says: no year
  format:
    inputs: *moments
    settings:
      steps:
        - {type: format_date, column: the day, format: "%-d %B '%y"}
        - {type: format_date, column: clock, format: "%Hh%M"}
    gives:
      columns: {the day: string, at: timestamp, clock: string}
      rows: [["1 January '23", "2023-03-31 23:59:30", 18h30], [null, null, null]]
  a bad format to write:
    inputs: *moments
    settings: {steps: [{type: format_date, column: at, format: "%Q"}]}
    broken: settings.steps.0.format
    says: not a valid format
  truncating keeps the type:
    inputs: *moments
    settings:
      steps:
        - {type: truncate_date, column: the day, unit: week}
        - {type: truncate_date, column: at, unit: quarter}
        - {type: truncate_date, column: clock, unit: hour}
    gives:
      columns: {the day: date, at: timestamp, clock: time}
      rows: [["2022-12-26", "2023-01-01 00:00:00", "18:00:00"], [null, null, null]]
  parts:
    inputs: *moments
    settings:
      steps:
        - {type: date_parts, column: the day, parts: [year, iso_year, week, weekday, weekday_name], prefix: _}
        - {type: date_parts, column: clock, parts: [minute]}
        - {type: delete_columns, columns: [the day, at, clock]}
    gives:
      columns: {_year: integer, _iso_year: integer, _week: integer, _weekday: integer,
        _weekday_name: string, clock_minute: integer}
      rows: [[2023, 2022, 52, 7, Sunday, 30], [null, null, null, null, null, null]]
  a date has no hour:
    inputs: *moments
    settings: {steps: [{type: date_parts, column: the day, parts: [year, hour]}]}
    broken: settings.steps.0.parts.1
    says: have no hour
  whole units count:
    inputs: *moments
    settings:
      steps:
        - {type: date_difference, start: the day, end: at, unit: month, output: months}
        - {type: date_difference, start: the day, until: value, end_value: "2022-12-30", output: days}
        - {type: keep_columns, columns: [months, days]}
    gives: {columns: {months: integer, days: integer}, rows: [[2, -2], [null, null]]}
  a date and a time of day:
    inputs: *moments
    settings: {steps: [{type: date_difference, start: the day, end: clock, output: x}]}
    broken: settings.steps.0.end
    says: time of day
