-- The benchmark's input, made by DuckDB in the working folder. `members` and `seed` are variables.
CREATE MACRO pick(n, salt, bound) AS (hash(n, salt, getvariable('seed')) % bound)::BIGINT;
CREATE MACRO word(n, salt) AS
    ['Ash', 'Birch', 'Cedar', 'Elder', 'Hazel', 'Larch', 'Maple', 'Rowan'][1 + pick(n, salt, 8)] ||
    ['by', 'field', 'ford', 'gate', 'holm', 'mere', 'stead', 'wick'][1 + pick(n, salt + 100, 8)];

-- An account as it stands after `edits` changes.
CREATE MACRO accounts(numbers) AS TABLE
SELECT printf('A%09d', n) AS account, word(n, 1) || ' ' || word(n, 2) AS holder,
       lower(word(n, 1)) || n || '@example.org' AS email,
       pick(n + edits, 3, 900) || ' ' || word(n + edits, 4) || ' Road, Floor ' || n % 9 AS address,
       word(n + edits, 5) AS town, ['basic', 'plus', 'business'][1 + pick(n, 6, 3)] AS plan,
       100 * pick(n, 7, 500) + edits AS quota, DATE '2015-01-01' + pick(n, 8, 3000)::INT AS opened
FROM query_table(numbers) ORDER BY pick(n, 9 + edits, 1000000007);

CREATE TABLE day1 AS SELECT range AS n, 0 AS edits FROM range(getvariable('members'));
-- 2% change, 0.5% leave and 0.5% join.
CREATE TABLE day2 AS SELECT range AS n, (pick(range, 10, 50) = 0)::INT AS edits
    FROM range(getvariable('members') * 201 // 200) WHERE pick(range, 11, 200) > 0;
CREATE TABLE slice AS SELECT n, 2 AS edits FROM day2 ORDER BY pick(n, 12, 1000000007) LIMIT 1000;
CREATE TABLE first AS FROM accounts(day1);
CREATE TABLE second AS FROM accounts(day2);

COPY first TO 'first.csv';
COPY first TO 'first.csv.gz';
COPY first TO 'first.jsonl';
COPY second TO 'second.csv';
COPY (FROM accounts(slice)) TO 'slice.csv';
COPY (SELECT * REPLACE (if(pick(account, 13, 10) = 0, 'none', quota::TEXT) AS quota) FROM first)
    TO 'rejects.csv';

CREATE MACRO payments(first, count, days) AS TABLE
SELECT range AS payment, printf('A%09d', pick(range, 14, getvariable('members'))) AS account,
       TIMESTAMP '2025-03-01' + to_seconds(range * 86400 * days // (first + count)) AS paid_at,
       (pick(range, 15 + days, 99999) / 100)::DECIMAL(9, 2) AS amount
FROM range(first, first + count);
COPY (FROM payments(0, getvariable('members') * 2, 5)) TO 'facts.csv';
COPY (FROM payments(getvariable('members') * 2 - 200, 2000, 6)) TO 'fact_slice.csv';
COPY (FROM payments(0, getvariable('members'), 5)) TO 'early_facts.csv';

CREATE MACRO foreign_text(rows) AS TABLE
SELECT * REPLACE (translate(holder, 'aeiodfl', 'äéїøдф東') AS holder,
                  translate(address, 'aeiodfl', 'äéїøдф東') AS address) FROM query_table(rows);
COPY (FROM foreign_text(first)) TO 'foreign_first.csv';
COPY (FROM foreign_text(second)) TO 'foreign_second.csv';

CREATE MACRO long_keys(rows) AS TABLE
SELECT 'urn:example:organisation:northern-division:' || right(account, 1) AS branch,
       md5(account) || '-' || account AS account, holder, town, quota FROM query_table(rows);
COPY (FROM long_keys(first)) TO 'long_first.csv';
COPY (FROM long_keys(second)) TO 'long_second.csv';

SET VARIABLE wide = (SELECT string_agg(format('word(n + edits, {}) AS c{}', range, range), ', '
                                       ORDER BY range) FROM range(1, 100));
CREATE MACRO wide(day) AS TABLE FROM query('SELECT n AS id, ' || getvariable('wide') || ' FROM ' ||
    day || ' WHERE n % 10 = 0 ORDER BY hash(n)');
COPY (FROM wide('day1')) TO 'wide_first.csv';
COPY (FROM wide('day2')) TO 'wide_second.csv';

CREATE MACRO dated(members, count) AS TABLE
SELECT range % members AS id, word(range, 16) AS state,
       TIMESTAMP '2020-01-01' + to_minutes(range // members * 10) AS since
FROM range(count) ORDER BY hash(range);
COPY (FROM dated(getvariable('members') // 5, getvariable('members'))) TO 'history.csv';
COPY (FROM dated(1, getvariable('members') // 10)) TO 'one_member.csv';
COPY (SELECT range % 500 AS id, word(range, 17) AS state,
             TIMESTAMP '2020-01-01' + to_minutes(range * 6) AS since
      FROM range(getvariable('members') // 20)) TO 'journal.csv';

-- A page and a sheet of a tenth of the members.
CREATE TABLE cells AS
SELECT 0 AS line, ['account', 'holder', 'email', 'address', 'town', 'plan', 'quota', 'opened'] AS texts
UNION ALL (SELECT 1, [account, holder, email, address, town, plan, quota::TEXT, opened::TEXT]
           FROM first LIMIT getvariable('members') // 10);
CREATE MACRO markup(head, row_start, between_cells, row_end, tail) AS TABLE
SELECT text FROM (SELECT -1 AS line, head AS text UNION ALL SELECT 2, tail UNION ALL
                  SELECT line, row_start || array_to_string(texts, between_cells) || row_end FROM cells)
ORDER BY line;
COPY (FROM markup('<table>', '<tr><td>', '</td><td>', '</td></tr>', '</table>'))
    TO 'tenth.html' (FORMAT csv, HEADER false, QUOTE '');
COPY (FROM markup('<worksheet><sheetData>', '<row><c t="inlineStr"><is><t>',
                  '</t></is></c><c t="inlineStr"><is><t>', '</t></is></c></row>',
                  '</sheetData></worksheet>'))
    TO 'book/xl/worksheets/sheet1.xml' (FORMAT csv, HEADER false, QUOTE '');
