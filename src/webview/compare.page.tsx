import type { ComparisonView, FromCompare } from '../view/compare';
import { startPage } from './page';
import { Compare } from './compare/compare';

startPage<ComparisonView, FromCompare>((channel) => <Compare channel={channel} />);
