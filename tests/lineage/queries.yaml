# Each query, and what it must be found to depend on. `t.a` is copied, and `+t.a` is computed from.
# Under `rows` are the columns that decide the rows, each with its roles.
inputs:
  t:
    columns: {a: integer, b: integer, c: integer, s: "struct(x integer, y integer)", l: list(integer)}
    rows:
      - [1, 10, 2, "{x: 1, y: 2}", "[1, 2]"]
      - [2, 30, 1, "{x: 3, y: 4}", "[3]"]
      - [2, 20, 4, "{x: 5, y: 6}", "[]"]
      - [3, null, 3, "{x: 7, y: 8}", "[4, 5, 6]"]
      - [4, 40, 5, null, null]
  u:
    columns: {a: integer, d: integer, e: integer}
    rows: [[1, 7, 100], [2, 25, 200], [3, 9, 300], [5, 35, 400]]
queries:
  select 1 as one: {one: ""}
  select count(*) n from t: {n: ""}
  select b as a, a as b from t: {a: t.b, b: t.a}
  select A, "T".B + 1 as n, n * c as m from T: {a: t.a, n: +t.b, m: +t.b +t.c}
  "select #2 as x from u where #3 > 1": {x: u.d, rows: u.e:filter}
  select * exclude (a) replace (d + a as e) from u: {d: u.d, e: +u.a +u.d}
  select * rename (d as z) from u where e > 100: {a: u.a, z: u.d, e: u.e, rows: u.e:filter}
  select max(columns('^[bc]$')) from t: {b: +t.b, c: +t.c}
  select coalesce(*columns('^[bc]$')) x from t where columns('^a') > 1: {x: +t.b +t.c, rows: t.a:filter}
  select u as whole from u: {whole: +u.a +u.d +u.e}
  select s.x, s.y + b as z from t: {x: +t.s, z: +t.b +t.s}
  select unnest(s) from t: {x: +t.s, y: +t.s}
  "select list_transform(l, lambda a: a + c) x from t": {x: +t.c +t.l}
  "select list_transform(l, lambda x: list_filter([x, b], lambda y: y > c)) x from t": {x: +t.b +t.c +t.l}
  select [x + b for x in l if x > a] x from t: {x: +t.a +t.b +t.l}
  select case when a in (1, c) then b end x, a between 1 and c y from t: {x: +t.a +t.b +t.c, y: +t.a +t.c}
  with t as (select d as a from u), unused as (from t where a > 9) select a from t: {a: u.d}
  with w(x, y) as (select a, b from t where c > 1) select p.x, q.y from w p join w q on p.y = q.y:
    {x: t.a, y: t.b, rows: t.b:join t.c:filter}
  with w as not materialized (from u) select e from w: {e: u.e}
  ? >-
    with recursive r(n, x, y, z) as (select 0, a, d, e from u union all select n + 1, y, z, 0 from r where n < 3) select x from r
  : {x: u.a u.d u.e}
  select a, e from t join u using (a): {a: t.a, e: u.e, rows: t.a:join u.a:join}
  select a from t right join u using (a): {a: u.a, rows: t.a:join u.a:join}
  select a from t natural full join u: {a: +t.a +u.a, rows: t.a:join u.a:join}
  select c, e from t left join u on t.a = u.a and b + d > 20:
    {c: t.c, e: u.e, rows: t.a:join t.b:join u.a:join u.d:join}
  select c from t semi join u on b + d > 60: {c: t.c, rows: t.b:join u.d:join}
  select c from t anti join (from u where e > 100) u using (a): {c: t.c, rows: t.a:join u.a:join u.e:filter}
  select c, e from t asof join u on b >= d: {c: t.c, e: u.e, rows: t.b:join u.d:join}
  select c, e from t positional join u: {c: t.c, e: u.e}
  select e from t, u: {e: u.e}
  select a x from t union all select d from u union all select 1: {x: t.a u.d}
  select x from (select a x, b from t union select d, e from u):
    {x: t.a u.d, rows: t.a:group t.b:group u.d:group u.e:group}
  select a, b from t union all by name select e, d as a from u: {a: t.a u.d, b: t.b, e: u.e}
  select c from t except all select a from u: {c: t.c, rows: t.c:filter u.a:filter}
  select c from t intersect all select a from u: {c: t.c, rows: t.c:filter u.a:filter}
  select distinct on (a) b from t order by a, c: {b: t.b, rows: t.a:group t.a:order t.c:order}
  select a, sum(b) filter (c > 1) x from t group by all: {a: t.a, x: +t.b +t.c, rows: t.a:group}
  select list(b order by c) x from t group by a having max(s.x) > 1: {x: +t.b +t.c, rows: t.a:group t.s:filter}
  select grouping(c) g, sum(b) x from t group by rollup (a, c): {g: +t.c, x: +t.b, rows: t.a:group t.c:group}
  select sum(b) over (partition by a order by c) x, l from t: {x: +t.a +t.b +t.c, l: t.l}
  select lag(d, a, e) over (order by d) x from u: {x: +u.a +u.d +u.e}
  select count(*) over (order by e rows between a preceding and current row) x from u: {x: +u.a +u.e}
  select b from t qualify row_number() over (partition by a order by c) = 1: {b: t.b, rows: t.a:filter t.c:filter}
  select b from t order by c limit (select min(a) from u): {b: t.b, rows: t.c:order u.a:filter}
  select b from t using sample 2 rows (reservoir, 1): {b: t.b}
  select c, a in (select a from u where e > 100) x from t: {c: t.c, x: +t.a +u.a +u.e}
  select c from t where exists (from u where d > b): {c: t.c, rows: t.b:filter u.d:filter}
  select c from t where b > all (select d from u where u.a <= t.a):
    {c: t.c, rows: t.a:filter t.b:filter u.a:filter u.d:filter}
  select c, (select e from u where u.a = t.a) x from t: {c: t.c, x: +t.a +u.a +u.e}
  select c, (select e + b from u where u.a < t.a order by d limit 1) x from t:
    {c: t.c, x: +t.a +t.b +u.a +u.d +u.e}
  select a, unnest(l) x from t: {a: t.a, x: +t.l, rows: t.l:unnest}
  select a, x from t, unnest(l) v(x): {a: t.a, x: +t.l, rows: t.l:unnest}
  select b, n from t, range(c) r(n): {b: t.b, n: +t.c, rows: t.c:join t.c:unnest}
  select d, n from u, range(2) r(n): {d: u.d, n: ""}
  select d, x from u, (values (1), (2)) v(x): {d: u.d, x: ""}
  pivot (select a, b, c from t) on a in (1, 2) using sum(b) group by c:
    {c: t.c, "1": +t.a +t.b, "2": +t.a +t.b, rows: t.c:group}
  ? >-
    select "2_p", "2_q" from (pivot t on a in (1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22) using sum(b) p, sum(c) q group by l)
  : {2_p: +t.a +t.b, 2_q: +t.a +t.c, rows: t.a:group t.l:group}
  unpivot u on d, e:
    {a: u.a, name: "", value: +u.d +u.e, rows: u.d:filter u.d:unnest u.e:filter u.e:unnest}
# Their plans are DuckDB's own rewritings, so only the experiment judges them.
experiments:
  - select a, '\xFF'::blob b, 'nan'::double c, '-inf'::double d, chr(0) e, interval 1 day f from u
  - select '{"type":"LOGICAL_GET","children":[' || e as "]}" from u
  - select c, (select max(e) from u where u.a = t.a) x, (select count(*) from u where d > b) y from t
  - select c, x from t, lateral (select sum(e + b) x from u where u.a <= t.a)
  - select c, e from t left join lateral (from u where u.a >= t.a order by d limit 1) on true
  - select c, (select max(e) from u where d > (select min(b) from t i where i.a = t.a)) x from t
  - select c, (select count(*) from t i where i.a is not distinct from t.a and i.b > 10) x from t where b > 10
  - select c, array(select e from u where u.a > t.a order by d) x from t
  - select a, x, n from t, unnest(l) with ordinality v(x, n)
  - select a, key, value::varchar v from t, json_each(to_json(s))
  - select c, x from t, (values (a), (b)) v(x)
  - select x from unnest((select list(d) from u where e > 100)) v(x)
  - select c, (a, b) in (select a, d + 3 from u) x from t
  - select c from t left join u on t.a = u.a and exists (from u i where i.d > t.b)
  - select c, (select sum(x) from (select d x from u where u.a = t.a union select b)) x from t
  - from u unpivot include nulls ((x, y) for name in ((a, d), (d, e)))
  - with recursive r(x) as (select a from u union select c from r join t on t.a = x) from r
