package io.lanework.joins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.kernels.Column;
import io.trino.tpch.Customer;
import io.trino.tpch.LineItem;
import io.trino.tpch.Nation;
import io.trino.tpch.Order;
import io.trino.tpch.Part;
import io.trino.tpch.PartSupplier;
import io.trino.tpch.Supplier;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Queries derived from TPC-H at scale 0.01, against the answers in the generator's jar. Lanework does every join, and
 * streams do the rest.
 */
@OnEveryPath
@Tag("once")
@ParameterizedClass
@EnumSource(JoinAlgorithm.class)
@Tag("slow")
class TpchQueriesTest {
    private static final List<Customer> CUSTOMERS = generate(TpchTable.CUSTOMER);
    private static final List<Order> ORDERS = generate(TpchTable.ORDERS);
    private static final List<LineItem> ITEMS = generate(TpchTable.LINE_ITEM);
    private static final List<Part> PARTS = generate(TpchTable.PART);
    private static final List<Supplier> SUPPLIERS = generate(TpchTable.SUPPLIER);

    private final JoinAlgorithm algorithm;

    private record Pair<L, R>(L left, R right) {}

    TpchQueriesTest(JoinAlgorithm algorithm) {
        this.algorithm = algorithm;
    }

    @Test
    void query3() throws IOException {
        List<Order> orders = keep(
                JoinKind.LEFT_SEMI,
                where(ORDERS, order -> order.orderDate() < day("1995-03-15")),
                Order::customerKey,
                where(CUSTOMERS, customer -> customer.marketSegment().equals("BUILDING")),
                Customer::customerKey);
        Map<Order, Long> revenues = inner(
                        orders,
                        Order::orderKey,
                        where(ITEMS, item -> item.shipDate() > day("1995-03-15")),
                        LineItem::orderKey)
                .collect(groupingBy(Pair::left, Collectors.summingLong(pair -> revenue(pair.right))));
        check(
                3,
                revenues.keySet().stream()
                        .sorted(comparingLong((Order order) -> -revenues.get(order))
                                .thenComparingInt(Order::orderDate))
                        .limit(10)
                        .map(order -> List.of(
                                order.orderKey(),
                                decimal(revenues.get(order), 4),
                                LocalDate.ofEpochDay(order.orderDate()),
                                order.shipPriority())));
    }

    @Test
    void query4() throws IOException {
        List<Order> quarter =
                where(ORDERS, order -> order.orderDate() >= day("1993-07-01") && order.orderDate() < day("1993-10-01"));
        List<Order> late = keep(
                JoinKind.LEFT_SEMI,
                quarter,
                Order::orderKey,
                where(ITEMS, TpchQueriesTest::isLate),
                LineItem::orderKey);
        check(
                4,
                groups(late.stream(), Order::orderPriority)
                        .map(group -> List.of(group.getKey(), group.getValue().size())));
    }

    @Test
    void query12() throws IOException {
        List<LineItem> items = where(
                ITEMS,
                item -> Set.of("MAIL", "SHIP").contains(item.shipMode())
                        && isLate(item)
                        && item.shipDate() < item.commitDate()
                        && LocalDate.ofEpochDay(item.receiptDate()).getYear() == 1994);
        check(
                12,
                groups(inner(ORDERS, Order::orderKey, items, LineItem::orderKey), pair -> pair.right.shipMode())
                        .map(group -> {
                            int high = where(
                                            group.getValue(),
                                            pair -> pair.left.orderPriority().matches("1-URGENT|2-HIGH"))
                                    .size();
                            return List.of(
                                    group.getKey(), high, group.getValue().size() - high);
                        }));
    }

    @Test
    void query13() throws IOException {
        Join join = Join.on(column(CUSTOMERS, Customer::customerKey), column(ORDERS, Order::customerKey))
                .where(residual(
                        CUSTOMERS, ORDERS, (customer, order) -> !order.comment().matches(".*special.*requests.*")))
                .kind(JoinKind.LEFT);
        Map<Integer, Integer> orderCounts =
                run(join).collect(groupingBy(Row::left, Collectors.summingInt(row -> row.right() < 0 ? 0 : 1)));
        check(
                13,
                groups(orderCounts.values().stream(), count -> -count)
                        .sorted(comparingLong(group -> -group.getValue().size()))
                        .map(group -> List.of(-group.getKey(), group.getValue().size())));
    }

    @Test
    void query16() throws IOException {
        List<PartSupplier> offers = keep(
                JoinKind.NULL_AWARE_ANTI,
                generate(TpchTable.PART_SUPPLIER),
                PartSupplier::supplierKey,
                where(SUPPLIERS, supplier -> supplier.comment().matches(".*Customer.*Complaints.*")),
                Supplier::supplierKey);
        List<Part> parts = where(
                PARTS,
                part -> !part.brand().equals("Brand#45")
                        && !part.type().startsWith("MEDIUM POLISHED")
                        && Set.of(49, 14, 23, 45, 19, 3, 36, 9).contains(part.size()));
        Function<Part, String> kindOfPart = part -> "%s %-30s %2d".formatted(part.brand(), part.type(), part.size());
        check(
                16,
                groups(inner(offers, PartSupplier::partKey, parts, Part::partKey), pair -> kindOfPart.apply(pair.right))
                        .map(Map.Entry::getValue)
                        .map(pairs -> new Pair<>(
                                pairs.getFirst().right,
                                pairs.stream()
                                        .map(pair -> pair.left.supplierKey())
                                        .distinct()
                                        .count()))
                        .sorted(comparingLong(counted -> -counted.right))
                        .map(counted -> List.of(
                                counted.left.brand(), counted.left.type(), counted.left.size(), counted.right)));
    }

    @Test
    void query19() throws IOException {
        Join join = Join.on(column(ITEMS, LineItem::partKey), column(PARTS, Part::partKey))
                .where(residual(
                        ITEMS,
                        PARTS,
                        (item, part) -> item.shipMode().matches("AIR|AIR REG")
                                && item.shipInstructions().equals("DELIVER IN PERSON")
                                && (fits(item, part, "Brand#12", "SM (CASE|BOX|PACK|PKG)", 1, 5)
                                        || fits(item, part, "Brand#23", "MED (BAG|BOX|PKG|PACK)", 10, 10)
                                        || fits(item, part, "Brand#34", "LG (CASE|BOX|PACK|PKG)", 20, 15))));
        check(
                19,
                Stream.of(List.of(decimal(
                        run(join)
                                .mapToLong(row -> revenue(ITEMS.get(row.left())))
                                .sum(),
                        4))));
    }

    private static boolean fits(
            LineItem item, Part part, String brand, String container, int leastQuantity, int largestSize) {
        return part.brand().equals(brand)
                && part.container().matches(container)
                && item.quantity() >= leastQuantity
                && item.quantity() <= leastQuantity + 10
                && part.size() <= largestSize;
    }

    @Test
    void query21() throws IOException {
        List<LineItem> late = where(ITEMS, TpchQueriesTest::isLate);
        List<LineItem> waiting = keep(
                JoinKind.LEFT_SEMI,
                late,
                LineItem::orderKey,
                where(ORDERS, order -> order.orderStatus() == 'F'),
                Order::orderKey);
        waiting = byAnotherSupplier(JoinKind.LEFT_ANTI, byAnotherSupplier(JoinKind.LEFT_SEMI, waiting, ITEMS), late);
        List<Nation> saudiArabia =
                where(generate(TpchTable.NATION), nation -> nation.name().equals("SAUDI ARABIA"));
        List<Supplier> suppliers =
                keep(JoinKind.LEFT_SEMI, SUPPLIERS, Supplier::nationKey, saudiArabia, Nation::nationKey);
        check(
                21,
                groups(
                                inner(suppliers, Supplier::supplierKey, waiting, LineItem::supplierKey),
                                pair -> pair.left.name())
                        .sorted(comparingLong(group -> -group.getValue().size()))
                        .limit(100)
                        .map(group -> List.of(group.getKey(), group.getValue().size())));
    }

    private List<LineItem> byAnotherSupplier(JoinKind kind, List<LineItem> items, List<LineItem> others) {
        Join join = Join.on(column(items, LineItem::orderKey), column(others, LineItem::orderKey))
                .where(
                        column(items, LineItem::supplierKey),
                        Comparison.NOT_EQUAL,
                        column(others, LineItem::supplierKey));
        return run(join.kind(kind)).map(row -> items.get(row.left())).toList();
    }

    @Test
    void query22() throws IOException {
        Column countries =
                Column.of(CUSTOMERS.stream().map(TpchQueriesTest::country).toArray(String[]::new));
        List<Customer> chosen = run(Join.on(countries, Column.of("13", "31", "23", "29", "30", "18", "17"))
                        .kind(JoinKind.LEFT_SEMI))
                .map(row -> CUSTOMERS.get(row.left()))
                .toList();
        double average = chosen.stream()
                .mapToLong(Customer::accountBalanceInCents)
                .filter(cents -> cents > 0)
                .average()
                .orElseThrow();
        List<Customer> rich = where(chosen, customer -> customer.accountBalanceInCents() > average);
        List<Customer> idle = keep(JoinKind.LEFT_ANTI, rich, Customer::customerKey, ORDERS, Order::customerKey);
        check(
                22,
                groups(idle.stream(), TpchQueriesTest::country)
                        .map(group -> List.of(
                                group.getKey(),
                                group.getValue().size(),
                                decimal(
                                        group.getValue().stream()
                                                .mapToLong(Customer::accountBalanceInCents)
                                                .sum(),
                                        2))));
    }

    private Stream<Row> run(Join join) {
        return Row.collect(join.algorithm(algorithm)).stream();
    }

    private <L, R> Stream<Pair<L, R>> inner(
            List<L> left, ToLongFunction<L> leftKey, List<R> right, ToLongFunction<R> rightKey) {
        return run(Join.on(column(left, leftKey), column(right, rightKey)))
                .map(row -> new Pair<>(left.get(row.left()), right.get(row.right())));
    }

    private <L, R> List<L> keep(
            JoinKind kind, List<L> left, ToLongFunction<L> leftKey, List<R> right, ToLongFunction<R> rightKey) {
        return run(Join.on(column(left, leftKey), column(right, rightKey)).kind(kind))
                .map(row -> left.get(row.left()))
                .toList();
    }

    private static <L, R> Residual residual(List<L> left, List<R> right, BiPredicate<L, R> test) {
        return Residual.of("query's own", (pairs, keep) -> {
            for (int i = 0; i < pairs.size(); i++) {
                keep[i] = test.test(left.get(pairs.leftRow(i)), right.get(pairs.rightRow(i)));
            }
        });
    }

    private static <T> Column column(List<T> rows, ToLongFunction<T> key) {
        return Column.of(rows.stream().mapToLong(key).toArray());
    }

    private static <T> List<T> where(List<T> rows, Predicate<T> test) {
        return rows.stream().filter(test).toList();
    }

    /** Returns the groups in the order of their keys. */
    private static <T, K extends Comparable<K>> Stream<Map.Entry<K, List<T>>> groups(
            Stream<T> rows, Function<T, K> key) {
        return new TreeMap<>(rows.collect(groupingBy(key))).entrySet().stream();
    }

    private static <T extends TpchEntity> List<T> generate(TpchTable<T> table) {
        return StreamSupport.stream(table.createGenerator(0.01, 1, 1).spliterator(), false)
                .toList();
    }

    private static boolean isLate(LineItem item) {
        return item.commitDate() < item.receiptDate();
    }

    private static long revenue(LineItem item) {
        return item.extendedPriceInCents() * (100 - item.discountPercent());
    }

    private static String country(Customer customer) {
        return customer.phone().substring(0, 2);
    }

    private static long day(String date) {
        return LocalDate.parse(date).toEpochDay();
    }

    private static String decimal(long digits, int scale) {
        return BigDecimal.valueOf(digits, scale).stripTrailingZeros().toPlainString();
    }

    private static void check(int query, Stream<? extends List<?>> rows) throws IOException {
        try (InputStream answer = TpchTable.class.getResourceAsStream("queries/q" + query + ".result")) {
            List<String> expected = new String(answer.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> line.replaceFirst("\\|$", ""))
                    .toList();
            assertThat(rows.map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|"))))
                    .isEqualTo(expected);
        }
    }
}
