package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.PackedFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.TableScheme;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses the format of a join's hash tables. */
public final class TableChoice {
    private static final int MAX_SLOTS_PER_ROW = 32;
    private static final int SPARE_SLOTS = 4096;

    /** Several times the worst case of a packed table with its groups, so that no limit hinges on the difference. */
    private static final long SPARE_BYTES_PER_ROW = 256;

    private final TableScheme wanted;
    private final TupleSource build;
    private final int rowIds;
    private final KeyStatistics statistics;
    private @Nullable TableFormat format;

    /** @param rowIds the rows of the build side, those that {@code build} leaves out included */
    public TableChoice(TableScheme wanted, TupleSource build, int rowIds, KeyStatistics statistics) {
        this.wanted = wanted;
        this.build = build;
        this.rowIds = rowIds;
        this.statistics = statistics;
    }

    /** The format of one table of all keys, before it is {@linkplain #packed packed}. The keys are read when it is first wanted. */
    TableFormat format() {
        format = format == null ? choose() : format;
        return format;
    }

    long bytes() {
        return format().bytesFor(statistics.distinct());
    }

    private TableFormat choose() {
        int width = build.keyWidth();
        return switch (wanted) {
            case AUTO -> {
                TableFormat linear = HashedFormat.LINEAR.of(width);
                yield Objects.requireNonNullElse(
                        statistics.array(Math.max(
                                linear.bytesFor(statistics.distinct()) / Integer.BYTES, statistics.cheapSlots())),
                        linear);
            }
            case ARRAY -> array((long) MAX_SLOTS_PER_ROW * build.rows() + SPARE_SLOTS);
            case PACKED -> HashedFormat.LINEAR.of(width); // until it is known how its keys are partitioned
            case LINEAR, CHAINED, ROBIN_HOOD, HOPSCOTCH, CUCKOO, CONCISE ->
                HashedFormat.valueOf(wanted.name()).of(width);
        };
    }

    /**
     * Returns a packed table in place of a linear one, if it was asked for or there is memory to spare. It is sized for all
     * row ids, so most rows must have a key of their own.
     *
     * @param fixedBits the top bits that the keys of one table share
     */
    public TableFormat packed(int fixedBits, long spareBytes) {
        TableFormat table = format();
        boolean pays = wanted == TableScheme.AUTO
                && table.isHashed()
                && rowIds <= 4 * statistics.distinct()
                && isPlentiful(spareBytes, rowIds);
        return pays || wanted == TableScheme.PACKED ? new PackedFormat(build.keyWidth(), fixedBits, rowIds) : table;
    }

    public static boolean isPlentiful(long spareBytes, long buildRows) {
        return spareBytes >= SPARE_BYTES_PER_ROW * (buildRows + SPARE_SLOTS);
    }

    private TableFormat array(long maxSlots) {
        ArrayFormat array = statistics.array(maxSlots);
        if (array == null) {
            throw new IllegalArgumentException(
                    "the tuning asks for an ARRAY table, but the build keys are sparse: they span more than "
                            + Math.min(maxSlots, ArrayFormat.MAX_SPAN)
                            + " values, or are matched by their hash; use another table");
        }
        return array;
    }
}
