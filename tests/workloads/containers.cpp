// Work for a C++ compiler: a few of the standard library's templates, each for several types.
#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

template <typename Key> std::string rank(const std::vector<Key> &keys)
{
	std::unordered_map<Key, int> counts;
	std::multimap<int, Key> ranked;
	std::vector<Key> sorted = keys;
	std::ostringstream text;

	std::stable_sort(sorted.begin(), sorted.end());
	for (const Key &key : sorted)
		counts[key]++;
	for (const auto &count : counts)
		ranked.emplace(count.second, count.first);
	for (const auto &entry : ranked)
		text << entry.second << ' ' << entry.first << '\n';
	return text.str();
}

template std::string rank(const std::vector<int> &);
template std::string rank(const std::vector<long> &);
template std::string rank(const std::vector<double> &);
template std::string rank(const std::vector<std::string> &);
