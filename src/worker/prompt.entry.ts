import { openPrompts } from '../view/prompt/prompts';
import { serve } from './serve';

serve(openPrompts());
