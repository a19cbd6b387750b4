/** Hash functions, a hash table and a Bloom filter. The rules in {@link io.lanework.kernels} apply. */
@NullMarked
package io.lanework.hash;

import org.jspecify.annotations.NullMarked;
