package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.DenseArray;
import io.lanework.hash.internal.scheme.Hashing;
import io.lanework.hash.internal.scheme.Packed;
import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.TableScheme;
import io.lanework.radix.internal.Source;
import java.util.Objects;

/** The choice of a table scheme. */
public final class Tables {
    private static final int MOST_SLOTS_A_ROW = 32;
    private static final int SPARE_SLOTS = 4096;

    /** Several times the worst case of a packed table with its groups, so that no limit hinges on the difference. */
    private static final long SPARE_BYTES_A_ROW = 256;

    private Tables() {}

    public static Scheme choose(TableScheme wanted, Source build, Traits traits) {
        int width = build.keyWidth();
        return switch (wanted) {
            case AUTO -> {
                Scheme linear = Hashing.LINEAR.of(width);
                yield Objects.requireNonNullElse(
                        traits.array(linear.bytesFor(traits.distinct()) / Integer.BYTES), linear);
            }
            case ARRAY -> array(traits, (long) MOST_SLOTS_A_ROW * build.rows() + SPARE_SLOTS);
            case LINEAR, CHAINED, ROBIN_HOOD, HOPSCOTCH, CUCKOO, CONCISE ->
                Hashing.valueOf(wanted.name()).of(width);
        };
    }

    /**
     * Returns a packed table in place of a linear one that nobody asked for, where there is memory to spare. It is sized for all
     * row ids, so most rows must have a word of their own.
     *
     * @param rowIds the rows of the build side, those that {@code build} leaves out included
     * @param fixedBits the top bits that the words of one table share
     */
    public static Scheme packed(
            Scheme table, TableScheme wanted, Source build, int rowIds, int fixedBits, Traits traits, long spareBytes) {
        boolean pays = wanted == TableScheme.AUTO
                && table.isHashed()
                && rowIds <= 4 * traits.distinct()
                && spareBytes >= SPARE_BYTES_A_ROW * ((long) rowIds + SPARE_SLOTS);
        return pays ? new Packed(build.keyWidth(), fixedBits, rowIds) : table;
    }

    private static Scheme array(Traits traits, long mostSlots) {
        DenseArray array = traits.array(mostSlots);
        if (array == null) {
            throw new IllegalArgumentException(
                    "the tuning asks for an ARRAY table, but the build keys are sparse: they span more than "
                            + mostSlots + " values, or are matched by their hash; use another table");
        }
        return array;
    }
}
