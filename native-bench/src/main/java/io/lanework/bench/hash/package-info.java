/** Benchmarks of hashing, the Bloom filter and the hash table. */
@NullMarked
package io.lanework.bench.hash;

import org.jspecify.annotations.NullMarked;
