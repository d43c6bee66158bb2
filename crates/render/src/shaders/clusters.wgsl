// A cluster holds a bit for each light, after summary words with a bit for each word that is not zero.

// Returns the number of summary words, and of all words.
fn get_cluster_word_counts(light_count: u32) -> vec2u {
    let light_words = (light_count + 31u) / 32u;
    let summary_words = (light_words + 31u) / 32u;
    return vec2u(summary_words, summary_words + light_words);
}

fn get_cluster_start(cell: vec3u, cluster_counts: vec3u, light_count: u32) -> u32 {
    return ((cell.z * cluster_counts.y + cell.y) * cluster_counts.x + cell.x) * get_cluster_word_counts(light_count).y;
}
