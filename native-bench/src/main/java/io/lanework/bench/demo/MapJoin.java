package io.lanework.bench.demo;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The joins that a Java programmer writes with a presized map. On several threads, each builds the map for its share of the
 * keys, and then looks up its share of the line items.
 */
enum MapJoin {
    HASH_MAP("HashMap") {
        @Override
        Outcome run(Work work) {
            return work.time(
                    shard -> {
                        Map<Long, Integer> rows = HashMap.newHashMap(work.ordersAShard());
                        for (int row = 0; row < work.orders.length; row++) {
                            if (work.shardOf(work.orders[row]) == shard) {
                                rows.put(work.orders[row], row);
                            }
                        }
                        return rows;
                    },
                    (maps, from, to, orderOfItem) -> {
                        for (int item = from; item < to; item++) {
                            long key = work.items[item];
                            Integer order = maps.get(work.shardOf(key)).get(key);
                            orderOfItem[item] = order == null ? -1 : order;
                        }
                    });
        }
    },

    FASTUTIL("fastutil's map") {
        @Override
        Outcome run(Work work) {
            return work.time(
                    shard -> {
                        Long2IntOpenHashMap rows = new Long2IntOpenHashMap(work.ordersAShard());
                        rows.defaultReturnValue(-1);
                        for (int row = 0; row < work.orders.length; row++) {
                            if (work.shardOf(work.orders[row]) == shard) {
                                rows.put(work.orders[row], row);
                            }
                        }
                        return rows;
                    },
                    (maps, from, to, orderOfItem) -> {
                        for (int item = from; item < to; item++) {
                            long key = work.items[item];
                            orderOfItem[item] = maps.get(work.shardOf(key)).get(key);
                        }
                    });
        }
    };

    final String title;

    MapJoin(String title) {
        this.title = title;
    }

    abstract Outcome run(Work work);

    /** @param orderOfItem the row of each line item's order, or -1 */
    @SuppressWarnings("ArrayRecordComponent")
    record Outcome(int[] orderOfItem, Duration build, Duration match) {
        Duration time() {
            return build.plus(match);
        }
    }

    private interface Probe<M> {
        void run(List<M> maps, int from, int to, int[] orderOfItem);
    }

    /** The keys to join, and the threads to do it on. */
    @SuppressWarnings("ArrayRecordComponent")
    record Work(long[] items, long[] orders, Executor executor, int threads) {
        /** Neighbouring keys share a shard, so that sorted input keeps its locality. */
        private int shardOf(long key) {
            return (int) (((HashCommon.mix(key >>> 10) >>> 32) * threads) >>> 32);
        }

        private int ordersAShard() {
            return orders.length / threads * 21 / 20;
        }

        int[] noOrders() {
            int[] orderOfItem = new int[items.length];
            Arrays.fill(orderOfItem, -1);
            return orderOfItem;
        }

        private <M> Outcome time(IntFunction<M> build, Probe<M> probe) {
            int[] orderOfItem = noOrders();
            long start = System.nanoTime();
            List<M> maps = onEachThread(build);
            long built = System.nanoTime();
            onEachThread(part -> {
                probe.run(maps, firstItem(part), firstItem(part + 1), orderOfItem);
                return part;
            });
            return new Outcome(
                    orderOfItem, Duration.ofNanos(built - start), Duration.ofNanos(System.nanoTime() - built));
        }

        private int firstItem(int part) {
            return (int) ((long) items.length * part / threads);
        }

        private <T> List<T> onEachThread(IntFunction<T> task) {
            List<CompletableFuture<T>> started = IntStream.range(0, threads)
                    .mapToObj(part -> CompletableFuture.supplyAsync(() -> task.apply(part), executor))
                    .toList();
            return started.stream().map(CompletableFuture::join).toList();
        }
    }
}
