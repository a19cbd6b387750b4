package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Arithmetic belongs to {@code kernels}. Here DuckDB confirms that its types, nulls and rounding are those of SQL. */
@OnEveryPath
@Tag("once")
class ArithmeticInSqlTest {
    private static final Map<ColumnType, String> SQL_TYPES = Map.of(
            ColumnType.BYTE,
            "TINYINT",
            ColumnType.SHORT,
            "SMALLINT",
            ColumnType.INT,
            "INTEGER",
            ColumnType.LONG,
            "BIGINT",
            ColumnType.INT128,
            "HUGEINT",
            ColumnType.FLOAT,
            "FLOAT",
            ColumnType.DOUBLE,
            "DOUBLE");

    /** So small that every product fits in a byte. Floats are halves, which a cast must round. */
    private static Values small(ColumnType type, SplittableRandom random) {
        return new Values(
                type,
                random.ints(100, -11, 12)
                        .mapToObj(value -> random.nextInt(8) == 0
                                ? null
                                : switch (type) {
                                    case FLOAT -> (Object) (value / 2f);
                                    case DOUBLE -> (Object) (value / 2.0);
                                    case INT128 -> BigInteger.valueOf(value);
                                    default -> (Object) (long) value;
                                })
                        .toList());
    }

    @Test
    void agreesWithDuckDb(SplittableRandom random, Sandbox sandbox) throws SQLException {
        Arithmetic math = Arithmetic.into(Arena.ofAuto());
        Predicates is = Predicates.into(Arena.ofAuto());
        List<Values> table = SQL_TYPES.keySet().stream()
                .sorted()
                .map(type -> small(type, random))
                .toList();
        try (Oracle oracle = new Oracle()) {
            oracle.load(table);
            for (Values left : table) {
                for (Values right : table) {
                    Column a = left.toColumn(sandbox, random);
                    Column b = right.toColumn(sandbox, random);
                    Column divisor = math.ifElse(is.equal(b, 0), null, b);
                    Map<String, Column> bySql = new LinkedHashMap<>();
                    bySql.put("a + b", math.add(a, b));
                    bySql.put("a - b", math.subtract(a, b));
                    bySql.put("a * b", math.multiply(a, b));
                    bySql.put(
                            left.areFloats() || right.areFloats() ? "a / nullif(b, 0)" : "a // nullif(b, 0)",
                            math.divide(a, divisor));
                    bySql.put("a % nullif(b, 0)", math.remainder(a, divisor));
                    bySql.put("a::" + SQL_TYPES.get(b.type()), math.cast(a, b.type()));
                    bySql.put("CASE WHEN b > 2 THEN a ELSE b END", math.ifElse(is.greater(b, 2), a, b));
                    bySql.put("coalesce(a, b)", math.coalesce(a, b));
                    String from = " FROM (SELECT id, c%d::%s AS a, c%d::%s AS b FROM t) ORDER BY id"
                            .formatted(
                                    table.indexOf(left),
                                    SQL_TYPES.get(a.type()),
                                    table.indexOf(right),
                                    SQL_TYPES.get(b.type()));
                    List<List<Object>> rows = oracle.rows("SELECT " + String.join(", ", bySql.keySet()) + from);
                    List<Column> results = List.copyOf(bySql.values());
                    for (int row = 0; row < rows.size(); row++) {
                        int at = row; // equal boxes have the same class, so this compares the types too
                        assertThat(results.stream()
                                        .map(result -> result.get(at))
                                        .toList())
                                .as("%s of %s and %s%s", bySql.keySet(), a.get(row), b.get(row), from)
                                .isEqualTo(rows.get(row));
                    }
                }
            }
        }
    }
}
