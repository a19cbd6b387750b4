package io.lanework.bench.data;

import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TextPool;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/** Key columns of TPC-H, in the order that its generator makes them. */
public final class Tpch {
    private static final int PARTS = 20;
    static final Distributions DISTRIBUTIONS = Distributions.getDefaultDistributions();

    /** Comments are cut from this. Keys do not depend on it, and the standard pool of 300 MiB takes seconds to write. */
    static final TextPool TEXT = new TextPool(1 << 22, DISTRIBUTIONS);

    private final double scale;
    private final Runnable progress;

    /** @param progress is called from any thread, 20 times for each column */
    public Tpch(double scale, Runnable progress) {
        this.scale = scale;
        this.progress = progress;
    }

    public long[] orderKeys() {
        return column(part -> new OrderGenerator(scale, part, PARTS, DISTRIBUTIONS, () -> TEXT), Order::orderKey);
    }

    public long[] partKeys() {
        return column(part -> new PartGenerator(scale, part, PARTS, DISTRIBUTIONS, () -> TEXT), Part::partKey);
    }

    public long[] lineItems(ToLongFunction<LineItem> key) {
        return column(part -> new LineItemGenerator(scale, part, PARTS, DISTRIBUTIONS, () -> TEXT), key);
    }

    private <T> long[] column(IntFunction<Iterable<T>> generator, ToLongFunction<T> key) {
        return IntStream.rangeClosed(1, PARTS)
                .parallel()
                .mapToObj(part -> StreamSupport.stream(generator.apply(part).spliterator(), false)
                        .mapToLong(key)
                        .toArray())
                .flatMapToLong(keys -> {
                    progress.run();
                    return LongStream.of(keys);
                })
                .toArray();
    }
}
