package io.lanework.kernels.internal.exec;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The bytes in one core's L2 cache and in the shared L3. */
public record CacheSizes(long level2, long level3) {
    private static final class Host {
        // Linux lists the L1 data and instruction caches first.
        static final CacheSizes CACHES = new CacheSizes(read("index2", 1 << 20), read("index3", 16 << 20));

        private static long read(String cache, long fallback) {
            // A stream, since loading NIO's channels would add milliseconds to the first call.
            try (InputStream file = new FileInputStream("/sys/devices/system/cpu/cpu0/cache/" + cache + "/size")) {
                String size = new String(file.readAllBytes(), StandardCharsets.US_ASCII);
                long bytes = Long.parseLong(size.strip().replace("K", "")) << 10;
                return bytes > 0 ? bytes : fallback;
            } catch (IOException | NumberFormatException e) {
                return fallback;
            }
        }
    }

    static CacheSizes ofHost() {
        return Host.CACHES;
    }
}
