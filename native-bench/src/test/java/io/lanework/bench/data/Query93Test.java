package io.lanework.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ReasonColumn;
import io.trino.tpcds.column.StoreReturnsColumn;
import io.trino.tpcds.column.StoreSalesColumn;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The query derived from TPC-DS 93, without its limit, against DuckDB: what each customer paid for goods that they partly returned. */
class Query93Test {
    private static final String REASON = "reason 28";
    private static final String QUERY = """
            SELECT customer, sum(price * CASE WHEN returned IS NULL THEN quantity ELSE quantity - returned END)
            FROM sales LEFT JOIN returns USING (item, ticket), reasons
            WHERE returns.reason = reasons.reason AND description = '%s'
            GROUP BY customer""".formatted(REASON);

    /** Item, ticket, customer, quantity, and the price in cents. */
    private final List<Long[]> sales = new ArrayList<>();

    /** Item, ticket, reason, and the quantity returned. */
    private final List<Long[]> returns = new ArrayList<>();

    private final List<Long[]> reasons = new ArrayList<>();
    private final List<String> descriptions = new ArrayList<>();

    @Test
    void agreesOnTheFirstTickets() throws SQLException {
        check(5000);
    }

    @Test
    @Tag("long")
    void agreesAtScale1() throws SQLException {
        check(StoreSales.ALL_TICKETS);
    }

    private void check(int tickets) throws SQLException {
        generate(tickets);
        Map<Long, Long> expected = byDuckDb();
        assertThat(expected).hasSizeGreaterThan(tickets / 100);
        for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
            assertThat(byLanework(algorithm)).as("%s", algorithm).isEqualTo(expected);
        }
    }

    private void generate(int tickets) {
        StoreSales.generate(
                tickets,
                row -> sales.add(numbers(
                        row,
                        StoreSalesColumn.SS_ITEM_SK,
                        StoreSalesColumn.SS_TICKET_NUMBER,
                        StoreSalesColumn.SS_CUSTOMER_SK,
                        StoreSalesColumn.SS_QUANTITY,
                        StoreSalesColumn.SS_SALES_PRICE)),
                row -> returns.add(numbers(
                        row,
                        StoreReturnsColumn.SR_ITEM_SK,
                        StoreReturnsColumn.SR_TICKET_NUMBER,
                        StoreReturnsColumn.SR_REASON_SK,
                        StoreReturnsColumn.SR_RETURN_QUANTITY)));
        for (List<List<String>> rows : Results.constructResults(Table.REASON, Session.getDefaultSession())) {
            reasons.add(numbers(rows.getFirst(), ReasonColumn.R_REASON_SK));
            descriptions.add(rows.getFirst().get(ReasonColumn.R_REASON_DESC.getPosition()));
        }
    }

    private static Long[] numbers(List<String> row, io.trino.tpcds.column.Column... columns) {
        return Stream.of(columns)
                .map(column -> row.get(column.getPosition()))
                .map(field -> field == null
                        ? null
                        : Long.valueOf(new BigDecimal(field).unscaledValue().longValueExact()))
                .toArray(Long[]::new);
    }

    private Map<Long, Long> byLanework(JoinAlgorithm algorithm) {
        Map<Long, Long> totals = new HashMap<>();
        try (Arena arena = Arena.ofConfined();
                JoinResult wanted = Join.on(Column.of(descriptions.toArray(String[]::new)), Column.of(REASON))
                        .kind(JoinKind.LEFT_SEMI)
                        .algorithm(algorithm)
                        .run();
                JoinResult pairs = Join.on(column(sales, 0), column(returns, 0))
                        .and(column(sales, 1), column(returns, 1))
                        .kind(JoinKind.LEFT)
                        .algorithm(algorithm)
                        .run()) {
            Column reasonOfPair = Selections.take(column(returns, 2), pairs.rightRows(), arena);
            Join.on(reasonOfPair, Selections.take(column(reasons, 0), wanted.leftRows(), arena))
                    .algorithm(algorithm)
                    .forEachBatch(batch -> {
                        for (int i = 0; i < batch.size(); i++) {
                            add(
                                    sales.get(pairs.leftRow(batch.leftRow(i))),
                                    returns.get(pairs.rightRow(batch.leftRow(i)))[3],
                                    totals);
                        }
                    });
        }
        return totals;
    }

    /** As SQL's sum, which skips nulls and is null if there is nothing else. */
    private static void add(Long[] sale, Long returned, Map<Long, Long> totals) {
        totals.putIfAbsent(sale[2], null);
        if (sale[3] != null && sale[4] != null) {
            totals.merge(sale[2], sale[4] * (sale[3] - Objects.requireNonNullElse(returned, 0L)), Long::sum);
        }
    }

    private static Column column(List<Long[]> rows, int field) {
        BitSet present = new BitSet();
        IntStream.range(0, rows.size())
                .filter(row -> rows.get(row)[field] != null)
                .forEach(present::set);
        return Column.of(rows.stream()
                        .mapToLong(row -> Objects.requireNonNullElse(row[field], 0L))
                        .toArray())
                .withValidity(MemorySegment.ofArray(Arrays.copyOf(present.toLongArray(), rows.size() / 64 + 1)), 0);
    }

    private Map<Long, Long> byDuckDb() throws SQLException {
        try (DuckDBConnection connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE sales (item BIGINT, ticket BIGINT, customer BIGINT, quantity BIGINT, price BIGINT);
                    CREATE TABLE returns (item BIGINT, ticket BIGINT, reason BIGINT, returned BIGINT);
                    CREATE TABLE reasons (reason BIGINT, description VARCHAR)""");
            load(connection, "sales", sales);
            load(connection, "returns", returns);
            try (DuckDBAppender appender = connection.createAppender("reasons")) {
                for (int row = 0; row < reasons.size(); row++) {
                    appender.beginRow()
                            .append(reasons.get(row)[0])
                            .append(descriptions.get(row))
                            .endRow();
                }
            }
            Map<Long, Long> totals = new HashMap<>();
            try (ResultSet rows = statement.executeQuery(QUERY)) {
                while (rows.next()) {
                    totals.put(
                            rows.getObject(1, Long.class),
                            rows.getObject(2) instanceof Number total ? Long.valueOf(total.longValue()) : null);
                }
            }
            return totals;
        }
    }

    private static void load(DuckDBConnection connection, String table, List<Long[]> rows) throws SQLException {
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (Long[] row : rows) {
                appender.beginRow();
                for (Long value : row) {
                    appender.append(value);
                }
                appender.endRow();
            }
        }
    }
}
