awkward: &awkward
  columns: {'a "b"': integer, select: 'decimal(38,2)', Größe: string, x.y: boolean}
  rows:
    - [9007199254740993, "123456789012345678901234567890123456.78", "", true]
    - [null, null, null, null]
    - [-9223372036854775808, "-0.01", NA, false]
others: &others
  columns:
    day: date
    at: timestamp
    clock: time
    ratio: float
    ids: list(integer)
    place: struct(n integer, city string)
  rows:
    - [0001-01-01, "9999-12-31 23:59:59.999999", "23:59:59.000001", 0.1, [9007199254740993], {n: 1, city: Oslo}]
    - [null, null, null, null, null, null]
sales: &sales
  columns: {city: string, amount: integer}
  rows: [[Oslo, 5], [Rome, 20], [Oslo, 30], [null, null]]

cases:
  every library gives back exactly what it read:
    inputs: {t: *awkward, u: *others}
    settings:
      code: |
        from flowstudio.sdk import inputs, outputs
        targets = iter(outputs.values())
        for table in inputs.values():
            for data in (table.to_pandas(), table.to_arrow(), table.to_polars(), table.batches(1)):
                next(targets).write(data)
    gives: [*awkward, *awkward, *awkward, *awkward, *others, *others, *others, *others]

  a named index is kept and row numbers are not:
    inputs: {t: *sales}
    variables: {floor: 10}
    settings:
      code: |
        from flowstudio.sdk import inputs, outputs, variables
        frame = inputs["t"].to_pandas()
        outputs["output0"].write(frame.groupby("city").amount.sum())
        outputs["output1"].write(frame[frame.amount > variables["floor"]])
        outputs["output2"].write(frame.set_index("city", drop=False))
    gives:
      - {columns: {city: string, amount: integer}, rows: [[Oslo, 35], [Rome, 20]]}
      - {columns: {city: string, amount: integer}, rows: [[Rome, 20], [Oslo, 30]]}
      - *sales

  writes append in the types that hold them all:
    inputs: {t: *sales}
    settings:
      code: |
        from decimal import Decimal
        import pandas as pd
        from flowstudio.sdk import outputs
        out = outputs["output0"]
        out.write(pd.DataFrame({"late": [None], "n": [1], "d": [Decimal("1.5")], "amount": [None]}))
        out.write(pd.DataFrame())
        out.write(pd.DataFrame({"n": [2.5], "late": [7], "d": [Decimal("10.25")], "amount": [None]}))
    gives:
      columns: {late: integer, n: float, d: 'decimal(38,2)', amount: integer}
      rows: [[null, 1.0, "1.50", null], [7, 2.5, "10.25", null]]

  narrow types and categories are widened:
    inputs: {}
    settings:
      code: |
        import pandas as pd
        from flowstudio.sdk import outputs
        frame = pd.DataFrame({2024: [1], "kind": ["a"], "half": [0.5], "none": [None]})
        outputs["output0"].write(frame.astype({2024: "uint8", "kind": "category", "half": "float32"}))
    gives:
      columns: {"2024": integer, kind: string, half: float, none: string}
      rows: [[1, a, 0.5, null]]

  code that does not parse:
    inputs: {}
    settings: {code: "x = 1\nif x\n"}
    broken: settings.code
    line: 2
    says: SyntaxError

  no code:
    inputs: {}
    settings: {code: " "}
    broken: settings.code
    says: Enter the code

  two outputs of one name:
    inputs: {}
    outputs: 2
    settings: {code: pass, output_aliases: {output1: output0}}
    broken: settings.output_aliases
    says: two outputs "output1"

  an output that is not written:
    inputs: {}
    settings: {code: pass}
    fails: true
    says: did not write the output output0

  an unknown input:
    inputs: {orders: *sales}
    settings: {code: "from flowstudio.sdk import inputs\ninputs['order']"}
    fails: true
    says: 'Line 2: The recipe has no input "order". Did you mean "orders"?'

  an index of values without a name:
    inputs: {t: *sales}
    settings:
      code: |
        from flowstudio.sdk import inputs, outputs
        outputs["output0"].write(inputs["t"].to_pandas().describe())
    fails: true
    says: "Line 2: The frame's index holds values, such as 'count'"
