# Users rely on a seed's rows: these must never change.
tables:
  - &t
    t: &all
      columns: &c {position: integer, 'g "1"': string}
      rows: [[1, a], [2, b], [3, a], [4, null], [5, a], [6, b], [7, a], [8, null]]
cases:
  the first rows, with no condition:
    inputs: *t
    settings: {action: remove, sample: {method: first, count: 2}}
    gives: {columns: *c, rows: [[1, a], [2, b]]}
  the first of those that the conditions leave:
    inputs: *t
    settings:
      action: remove
      conditions: [{column: 'g "1"', value: a}]
      sample: {method: first, count: 2}
    gives: {columns: *c, rows: [[2, b], [4, null]]}
  the first share, rounded half up:
    inputs: *t
    settings: {sample: {method: first, ratio: 31.25%}}
    gives: {columns: *c, rows: [[1, a], [2, b], [3, a]]}
  random by count:
    inputs: *t
    settings: {sample: {count: 3}}
    gives: {columns: *c, rows: [[3, a], [6, b], [8, null]]}
  random by ratio, from variables:
    inputs: *t
    variables: {share: 0.5, seed: 7}
    settings: {sample: {ratio: "${share}", seed: "${seed}"}}
    gives: {columns: *c, rows: [[1, a], [2, b], [3, a], [6, b]]}
  random among those that the conditions leave:
    inputs: *t
    settings: {conditions: [{formula: position > 4}], sample: {ratio: 50%}}
    gives: {columns: *c, rows: [[5, a], [7, a]]}
  more than there are:
    inputs: *t
    settings: {sample: {count: 4000000000000000000}}
    gives: *all
  stratified by ratio, where null is a stratum:
    inputs: *t
    settings: {sample: {method: stratified, strata: ['g "1"'], ratio: 50%}}
    refers: {settings.sample.strata.0: ['g "1"']}
    gives: {columns: *c, rows: [[2, b], [4, null], [5, a], [7, a]]}
  stratified by count:
    inputs: *t
    settings: {sample: {method: stratified, strata: ['g "1"'], count: 3, seed: 2}}
    gives: {columns: *c, rows: [[1, a], [4, null], [6, b]]}
  stratified, more than there are:
    inputs: *t
    settings: {sample: {method: stratified, strata: ['g "1"'], count: 4000000000000000000}}
    gives: *all
  as many from each stratum:
    inputs: *t
    settings: {sample: {method: stratified, strata: ['g "1"'], count: 1, per_stratum: true}}
    gives: {columns: *c, rows: [[3, a], [6, b], [8, null]]}
  a share too small for one row:
    inputs: *t
    settings: {sample: {ratio: 0.00001}}
    gives: {columns: *c, rows: []}
  no size:
    inputs: *t
    settings: {sample: {method: first}}
    broken: settings.sample.count
    says: Enter a number
  two sizes:
    inputs: *t
    settings: {sample: {count: 1, ratio: 0.5}}
    broken: settings.sample.ratio
    says: not both
  a percentage without its sign:
    inputs: *t
    settings: {sample: {ratio: 10}}
    broken: settings.sample.ratio
    says: Did you mean 10%?
  a negative share:
    inputs: *t
    settings: {sample: {ratio: -0.1}}
    broken: settings.sample.ratio
    says: is not a share
  a seed that is no number:
    inputs: *t
    settings: {sample: {count: 1, seed: abc}}
    broken: settings.sample.seed
    says: not a whole number
  no strata:
    inputs: *t
    settings: {sample: {method: stratified, count: 1}}
    broken: settings.sample.strata
    says: Choose the columns
