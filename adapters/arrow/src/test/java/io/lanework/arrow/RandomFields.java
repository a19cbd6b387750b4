package io.lanework.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Makes fields of every type of the columnar format, nested at random, with names and metadata of their own. */
final class RandomFields {
    static final List<ArrowType> LEAVES = leaves();

    /** The types that have children. */
    enum Nesting {
        LIST,
        LARGE_LIST,
        LIST_VIEW,
        LARGE_LIST_VIEW,
        FIXED_SIZE_LIST,
        MAP,
        STRUCT,
        SPARSE_UNION,
        DENSE_UNION,
        RUN_END_ENCODED
    }

    private final SplittableRandom random;
    private int names;

    RandomFields(SplittableRandom random) {
        this.random = random;
    }

    private static List<ArrowType> leaves() {
        List<ArrowType> types = new ArrayList<>(List.of(
                new ArrowType.Null(),
                new ArrowType.Bool(),
                new ArrowType.Utf8(),
                new ArrowType.LargeUtf8(),
                new ArrowType.Utf8View(),
                new ArrowType.Binary(),
                new ArrowType.LargeBinary(),
                new ArrowType.BinaryView(),
                new ArrowType.FixedSizeBinary(3),
                new ArrowType.FixedSizeBinary(8),
                new ArrowType.Decimal(30, 2, 128),
                new ArrowType.Decimal(60, 5, 256),
                new ArrowType.Date(DateUnit.DAY),
                new ArrowType.Date(DateUnit.MILLISECOND),
                UuidType.INSTANCE));
        for (int bits = 8; bits <= 64; bits *= 2) {
            types.add(new ArrowType.Int(bits, true));
            types.add(new ArrowType.Int(bits, false));
        }
        for (FloatingPointPrecision precision : FloatingPointPrecision.values()) {
            types.add(new ArrowType.FloatingPoint(precision));
        }
        for (IntervalUnit unit : IntervalUnit.values()) {
            types.add(new ArrowType.Interval(unit));
        }
        for (TimeUnit unit : TimeUnit.values()) {
            types.add(new ArrowType.Time(unit, unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 32 : 64));
            types.add(new ArrowType.Duration(unit));
            types.add(new ArrowType.Timestamp(unit, null));
            types.add(new ArrowType.Timestamp(unit, "Asia/Kolkata"));
        }
        return List.copyOf(types);
    }

    /** A field with at most {@code depth} levels below it. */
    Field any(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return leaf(LEAVES.get(random.nextInt(LEAVES.size())));
        }
        return around(Nesting.values()[random.nextInt(Nesting.values().length)], any(depth - 1), depth - 1);
    }

    Field leaf(ArrowType type) {
        return field(type, type instanceof ArrowType.Null || random.nextInt(4) > 0);
    }

    /**
     * A field that holds {@code child}, beside any further children of at most {@code depth} levels. Arrow Java cannot load a
     * dense union whose type ids descend, nor any union directly within a fixed-size list.
     */
    Field around(Nesting nesting, Field child, int depth) {
        boolean nullable = random.nextInt(4) > 0;
        return switch (nesting) {
            case LIST -> field(new ArrowType.List(), nullable, child);
            case LARGE_LIST -> field(new ArrowType.LargeList(), nullable, child);
            case LIST_VIEW -> field(new ArrowType.ListView(), nullable, child);
            case LARGE_LIST_VIEW -> field(new ArrowType.LargeListView(), nullable, child);
            case FIXED_SIZE_LIST ->
                field(
                        new ArrowType.FixedSizeList(random.nextInt(1, 4)),
                        nullable,
                        child.getType() instanceof ArrowType.Union
                                ? field(new ArrowType.Struct(), true, child)
                                : child);
            case MAP ->
                field(
                        new ArrowType.Map(random.nextBoolean()),
                        nullable,
                        field(new ArrowType.Struct(), false, field(new ArrowType.Utf8(), false), child));
            case STRUCT -> field(new ArrowType.Struct(), nullable, any(depth), child);
            case SPARSE_UNION -> field(new ArrowType.Union(UnionMode.Sparse, typeIds()), true, child, any(depth));
            case DENSE_UNION ->
                field(
                        new ArrowType.Union(
                                UnionMode.Dense,
                                IntStream.of(typeIds()).sorted().toArray()),
                        true,
                        any(depth),
                        child);
            case RUN_END_ENCODED ->
                field(
                        new ArrowType.RunEndEncoded(),
                        true,
                        field(new ArrowType.Int(16 << random.nextInt(3), true), false),
                        child);
        };
    }

    private int[] typeIds() {
        return random.nextBoolean()
                ? IntStream.range(0, 2).toArray()
                : random.ints(0, 100).distinct().limit(2).toArray();
    }

    private Field field(ArrowType type, boolean nullable, Field... children) {
        String name = "f" + names++;
        Map<String, String> metadata = random.nextBoolean() ? Map.of("about", name) : Map.of();
        return new Field(name, new FieldType(nullable, type, null, metadata), List.of(children));
    }
}
