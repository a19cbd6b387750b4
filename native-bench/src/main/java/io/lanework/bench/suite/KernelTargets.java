package io.lanework.bench.suite;

import static io.lanework.bench.lab.Figure.least;
import static io.lanework.bench.lab.Figure.ratio;
import static io.lanework.bench.lab.Figure.time;
import static io.lanework.bench.suite.PageTable.KERNELS;
import static io.lanework.bench.suite.Target.atLeast;
import static io.lanework.bench.suite.Target.beside;
import static io.lanework.bench.suite.Target.outruns;
import static io.lanework.bench.suite.Words.keys;
import static io.lanework.bench.suite.Words.words;

import io.lanework.bench.hash.BloomFilterBenchmark;
import io.lanework.bench.hash.HashBenchmark;
import io.lanework.bench.hash.HashPartitionerBenchmark;
import io.lanework.bench.hash.HashTableBenchmark;
import io.lanework.bench.kernels.PrefixSumBenchmark;
import io.lanework.bench.kernels.SelectionBenchmark;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.lab.Width;
import io.lanework.bench.radix.HistogramBenchmark;
import io.lanework.bench.radix.RadixSortBenchmark;
import io.lanework.bench.sort.ArgsortBenchmark;
import io.lanework.bench.sort.MergeBenchmark;
import io.lanework.bench.sort.NetworkBenchmark;
import io.lanework.bench.sort.PairSortBenchmark;
import io.lanework.bench.sort.TopKBenchmark;
import java.util.List;
import java.util.stream.Stream;

/** The targets of sorts, hashes and the other kernels, all on one thread. */
record KernelTargets(Trials trials) {
    /** The usual keys, and the case in which we are furthest behind. */
    private static final List<String> HASHES_ON_PAGE =
            List.of("DEFAULT LONG", "DEFAULT SHORT_STRING", "XXH3 LONG_STRING");

    List<Group> groups() {
        return List.of(
                Group.quick("Sort of random keys, speed over vqsort's", randomSorts()),
                Group.quick(
                        "Stable argsort, speed over fastutil's",
                        Stream.of(outruns(
                                        "stable argsort of 2^20 longs; fastutil",
                                        argsort("LONGS"),
                                        argsort("LONGS").method("fastutil"),
                                        4)
                                .on(KERNELS))),
                Group.of(
                        "Stable argsort, speed over vqsort's on pairs",
                        pairSort(20),
                        pairSort(24).on(KERNELS)),
                Group.of("Sort of an array, speed over Arrays.sort's", Stream.concat(arraySorts(4), arraySorts(8))),
                Group.of("Other sorts and merges, speed over the peer's", otherSorts()),
                Group.of(
                        "Top-k of 2^22 longs, time over the argsort's",
                        Stream.of(1 << 14, 1 << 18, 1 << 21).map(this::topK)),
                Group.of(
                        "Column hash, speed over hash4j's loop",
                        Stream.of("DEFAULT", "MURMUR3", "XXH64", "XXH3").flatMap(this::hashes)),
                Group.of("Other kernels, speed over the peer's", otherKernels()),
                Group.of("AVX2, speed over the scalar twin's", dispatch()));
    }

    private Stream<Target> randomSorts() {
        double factor = Width.widest() == Width.BITS_256 ? 1.2 : 1;
        return Stream.of(4, 8)
                .flatMap(bytes -> Stream.of(20, 24).map(log2 -> {
                    Trial sort = trials.sort(bytes, log2);
                    return outruns(
                                    "sort of " + keys(bytes, log2) + "; vqsort",
                                    sort,
                                    sort.method("vqsortNative"),
                                    factor)
                            .on(KERNELS);
                }));
    }

    private Target pairSort(int log2Rows) {
        Trial sort = trials.of(PairSortBenchmark.class, "lanework", log2Rows);
        return outruns(
                "stable argsort of " + keys(Long.BYTES, log2Rows) + "; vqsort on pairs of key and row id",
                sort,
                sort.method("vqsort"),
                1);
    }

    private Stream<Target> arraySorts(int keyBytes) {
        return Stream.of("RANDOM", "SORTED", "REVERSED", "FEW_DISTINCT", "ORGAN_PIPE")
                .map(shape -> {
                    Trial sort = trials.sort(keyBytes, 20).method("lanework").with("shape", shape);
                    return outruns(keys(keyBytes, 20) + ", " + words(shape), sort, sort.method("jdk"), 0.9);
                });
    }

    private Stream<Target> otherSorts() {
        Trial ints = trials.sort(4, 20);
        Trial longs = trials.sort(8, 20);
        Trial top = trials.of(TopKBenchmark.class, "lanework", 24);
        return Stream.of(
                outruns(
                        "merge sort of 2^20 ints; fastutil's quickSort",
                        ints.method("mergeSortNative"),
                        ints.method("fastutil"),
                        3),
                outruns(
                        "merge sort of 2^20 longs; fastutil's quickSort",
                        longs.method("mergeSortNative"),
                        longs.method("fastutil"),
                        3),
                outruns("merge of 64 runs; a loser tree", merge(), merge().by("LOSER_TREE"), 4),
                beside(
                        "argsort of strings; fastutil",
                        argsort("STRINGS"),
                        argsort("STRINGS").method("fastutil")),
                outruns("top 100 of 2^24 longs; a heap behind a threshold test", top, top.method("heap"), 1.2)
                        .on(KERNELS),
                beside("networks of 64 ints; Arrays.sort", network(), network().by("JDK")),
                beside(
                        "radix sort of longs with row ids; fastutil",
                        radixSort(),
                        radixSort().by("FASTUTIL")));
    }

    private Target topK(int k) {
        Trial top = trials.of(TopKBenchmark.class, "lanework", 22).with("k", k);
        return Target.atMost("k = " + k, ratio(top, top.method("argsort")), 1.2);
    }

    private Stream<Target> hashes(String function) {
        return Stream.of("INT", "LONG", "SHORT_STRING", "LONG_STRING").map(key -> {
            Target target = outruns(
                    (function.equals("DEFAULT") ? "default" : function) + " hash of " + words(key) + "s; hash4j",
                    hash(function, key),
                    hash(function, key).by("HASH4J"),
                    key.endsWith("STRING") && !function.equals("DEFAULT") ? 0.9 : 1);
            return HASHES_ON_PAGE.contains(function + " " + key) ? target.on(KERNELS) : target;
        });
    }

    private Stream<Target> otherKernels() {
        Trial largeTake = lanework(SelectionBenchmark.class, "select", 24).with("job", "TAKE");
        Trial plain = trials.partition("PLAIN", 11);
        Trial combining = trials.partition("WRITE_COMBINING", 11);
        return Stream.of(
                outruns(
                        "prefix sum of 2^12 ints; the scalar loop",
                        prefixSum(12),
                        prefixSum(12).by("SCALAR_LOOP"),
                        2.5),
                outruns(
                        "prefix sum of 2^26 ints; a copy",
                        prefixSum(26),
                        prefixSum(26).by("COPY"),
                        0.8),
                outruns(
                                "histogram, uniform; a counting loop",
                                histogram("UNIFORM"),
                                histogram("UNIFORM").by("PLAIN_LOOP"),
                                1)
                        .on(KERNELS),
                outruns(
                        "histogram, mostly one digit; a counting loop",
                        histogram("MOSTLY_ONE"),
                        histogram("MOSTLY_ONE").by("PLAIN_LOOP"),
                        2),
                atLeast("write-combining, 2,048 partitions; plain scatter", ratio(plain, combining), 1.2),
                atLeast(
                        "write-combining, 16,384 partitions; plain scatter",
                        ratio(plain.with("bits", 14), combining.with("bits", 14)),
                        1.2),
                atLeast(
                                "best partitioner, 2,048 partitions; the textbook's loops",
                                time(plain.by("TEXTBOOK").asPeer())
                                        .over(least(Stream.of(time(plain), time(combining)))),
                                1.5)
                        .on(KERNELS),
                beside(
                        "Spark's partitions of longs; hash4j",
                        sparkPartitions(),
                        sparkPartitions().by("HASH4J")),
                beside(
                        "Bloom filter probe, 2^16 keys; Parquet's",
                        bloom(16),
                        bloom(16).by("PARQUET")),
                beside(
                        "Bloom filter probe, 2^22 keys; Parquet's",
                        bloom(22),
                        bloom(22).by("PARQUET")),
                beside(
                                "group ids of longs; fastutil's map",
                                groupIds(),
                                groupIds().by("FASTUTIL"))
                        .on(KERNELS),
                outruns(
                                "take of 2^16 longs; a plain loop",
                                select("TAKE"),
                                select("TAKE").by("PLAIN_LOOP"),
                                0.9)
                        .on(KERNELS),
                outruns("take of 2^24 longs; a plain loop", largeTake, largeTake.by("PLAIN_LOOP"), 1.3),
                beside(
                        "filter; a plain loop",
                        select("FILTER"),
                        select("FILTER").by("PLAIN_LOOP")));
    }

    private Stream<Target> dispatch() {
        return Stream.of(
                twin("sort of ints", trials.sort(4, 20)),
                twin("sort of longs", trials.sort(8, 20)),
                twin("argsort", argsort("LONGS")),
                twin("merge", merge()),
                twin("networks", network()),
                twin("prefix sum", prefixSum(12)),
                twin("histogram", histogram("UNIFORM")),
                twin("partitioning", trials.partition("WRITE_COMBINING", 11)),
                twin("default hash", hash("DEFAULT", "LONG")),
                twin("Murmur3", hash("MURMUR3", "LONG")),
                twin("XXH64", hash("XXH64", "LONG")),
                twin("XXH3", hash("XXH3", "LONG")),
                twin("Bloom filter", bloom(16)),
                twin("hash table", groupIds()),
                twin("take", select("TAKE")),
                twin("filter", select("FILTER")));
    }

    private static Target twin(String work, Trial trial) {
        return atLeast(work, ratio(trial.at(Width.SCALAR), trial.at(Width.BITS_256)), 1);
    }

    private Trial argsort(String keys) {
        return trials.of(ArgsortBenchmark.class, "lanework", 20).with("keys", keys);
    }

    private Trial merge() {
        return lanework(MergeBenchmark.class, "merge", 22).with("runCount", 64).with("payloads", false);
    }

    private Trial network() {
        return lanework(NetworkBenchmark.class, "sort", 16).with("size", 64);
    }

    private Trial radixSort() {
        return lanework(RadixSortBenchmark.class, "sort", 20).with("keyBits", 64);
    }

    private Trial hash(String function, String key) {
        return lanework(HashBenchmark.class, "hash", 15)
                .with("function", function)
                .with("key", key);
    }

    private Trial prefixSum(int log2Rows) {
        return lanework(PrefixSumBenchmark.class, "sum", log2Rows);
    }

    private Trial histogram(String digits) {
        return lanework(HistogramBenchmark.class, "count", 24).with("digits", digits);
    }

    private Trial sparkPartitions() {
        return lanework(HashPartitionerBenchmark.class, "assign", 15);
    }

    private Trial bloom(int log2Rows) {
        return lanework(BloomFilterBenchmark.class, "run", log2Rows).with("work", "PROBE");
    }

    private Trial groupIds() {
        return lanework(HashTableBenchmark.class, "run", 22)
                .with("work", "GROUP")
                .with("key", "LONG")
                .with("rowsAKey", 64);
    }

    private Trial select(String job) {
        return lanework(SelectionBenchmark.class, "select", 16).with("job", job);
    }

    private Trial lanework(Class<?> benchmark, String method, int log2Rows) {
        return trials.of(benchmark, method, log2Rows).by("LANEWORK");
    }
}
