import { createAnalysis } from '../view/analysis';
import { serve } from './serve';

serve(createAnalysis);
