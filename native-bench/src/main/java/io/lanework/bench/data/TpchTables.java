package io.lanework.bench.data;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.trino.tpch.Customer;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Nation;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplier;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.Region;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.Supplier;
import io.trino.tpch.SupplierGenerator;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** The columns of TPC-H that the queries read, in native memory and as wide as DuckDB stores them. */
public final class TpchTables {
    private static final int CHUNK = 1 << 12;

    private final Map<String, Table> tables = new LinkedHashMap<>();
    private final Map<String, String> conversions = new HashMap<>();
    private final Arena arena;

    /** @param sql turns the column, written {@code #}, into the type of the specification */
    private record Field<T>(String name, String sql, Function<List<T>, Column> values) {}

    public static Database generate(double scale, Arena arena) {
        TpchTables loaded = new TpchTables(scale, arena);
        return new Database(loaded.tables, loaded.conversions);
    }

    private TpchTables(double scale, Arena arena) {
        this.arena = arena;
        load(
                "lineitem",
                new LineItemGenerator(scale, 1, 1, Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        key("l_orderkey", LineItem::orderKey),
                        key("l_partkey", LineItem::partKey),
                        key("l_suppkey", LineItem::supplierKey),
                        decimal("l_quantity", item -> 100 * item.quantity()),
                        decimal("l_extendedprice", LineItem::extendedPriceInCents),
                        decimal("l_discount", LineItem::discountPercent),
                        decimal("l_tax", LineItem::taxPercent),
                        text("l_returnflag", LineItem::returnFlag),
                        text("l_linestatus", LineItem::status),
                        date("l_shipdate", LineItem::shipDate),
                        date("l_commitdate", LineItem::commitDate),
                        date("l_receiptdate", LineItem::receiptDate)));
        load(
                "orders",
                new OrderGenerator(scale, 1, 1, Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        key("o_orderkey", Order::orderKey),
                        key("o_custkey", Order::customerKey),
                        text("o_orderstatus", order -> String.valueOf(order.orderStatus())),
                        decimal("o_totalprice", Order::totalPriceInCents),
                        date("o_orderdate", Order::orderDate),
                        text("o_orderpriority", Order::orderPriority),
                        integer("o_shippriority", "#", Order::shipPriority),
                        text("o_comment", Order::comment)));
        load(
                "customer",
                new CustomerGenerator(scale, 1, 1, Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        key("c_custkey", Customer::customerKey),
                        text("c_name", Customer::name),
                        integer("c_nationkey", "#", customer -> (int) customer.nationKey()),
                        text("c_mktsegment", Customer::marketSegment)));
        load(
                "part",
                new PartGenerator(scale, 1, 1, Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        key("p_partkey", Part::partKey),
                        text("p_name", Part::name),
                        text("p_mfgr", Part::manufacturer),
                        text("p_type", Part::type),
                        integer("p_size", "#", Part::size)));
        load(
                "partsupp",
                new PartSupplierGenerator(scale, 1, 1, () -> Tpch.TEXT),
                List.of(
                        key("ps_partkey", PartSupplier::partKey),
                        key("ps_suppkey", PartSupplier::supplierKey),
                        integer("ps_availqty", "#", PartSupplier::availableQuantity),
                        decimal("ps_supplycost", PartSupplier::supplyCostInCents)));
        load(
                "supplier",
                new SupplierGenerator(scale, 1, 1, Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        key("s_suppkey", Supplier::supplierKey),
                        text("s_name", Supplier::name),
                        text("s_address", Supplier::address),
                        text("s_phone", Supplier::phone),
                        text("s_comment", Supplier::comment),
                        decimal("s_acctbal", Supplier::accountBalanceInCents),
                        integer("s_nationkey", "#", supplier -> (int) supplier.nationKey())));
        load(
                "nation",
                new NationGenerator(Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(
                        integer("n_nationkey", "#", nation -> (int) nation.nationKey()),
                        text("n_name", Nation::name),
                        integer("n_regionkey", "#", nation -> (int) nation.regionKey())));
        load(
                "region",
                new RegionGenerator(Tpch.DISTRIBUTIONS, () -> Tpch.TEXT),
                List.of(integer("r_regionkey", "#", region -> (int) region.regionKey()), text("r_name", Region::name)));
    }

    private static <T> Field<T> key(String name, ToLongFunction<T> value) {
        return new Field<>(
                name, "#", rows -> Column.of(rows.stream().mapToLong(value).toArray()));
    }

    private static <T> Field<T> decimal(String name, ToLongFunction<T> hundredths) {
        return new Field<>(name, "(# * 0.01)::DECIMAL(15, 2)", key(name, hundredths).values);
    }

    private static <T> Field<T> integer(String name, String sql, ToIntFunction<T> value) {
        return new Field<>(
                name, sql, rows -> Column.of(rows.stream().mapToInt(value).toArray()));
    }

    private static <T> Field<T> date(String name, ToIntFunction<T> days) {
        return integer(name, "DATE '1970-01-01' + #", days);
    }

    private static <T> Field<T> text(String name, Function<T, String> value) {
        return new Field<>(name, "#", rows -> Column.of(rows.stream().map(value).toArray(String[]::new)));
    }

    private <T> void load(String table, Iterable<T> generator, List<Field<T>> fields) {

        List<List<Column>> chunks =
                fields.stream().<List<Column>>map(_ -> new ArrayList<>()).toList();
        for (Iterator<T> rows = generator.iterator(); rows.hasNext(); ) {
            List<T> chunk = new ArrayList<>();
            while (rows.hasNext() && chunk.size() < CHUNK) {
                chunk.add(rows.next());
            }
            for (int i = 0; i < fields.size(); i++) {
                chunks.get(i).add(fields.get(i).values.apply(chunk));
            }
        }
        tables.put(
                table,
                new Table(
                        fields.stream().map(Field::name).toList(),
                        chunks.stream()
                                .map(pieces -> Selections.concat(pieces, arena))
                                .toList()));
        fields.stream()
                .filter(field -> !field.sql.equals("#"))
                .forEach(field -> conversions.put(field.name, field.sql));
    }
}
